// The blocks as a bitmap of one pixel each.

/** @param {Rgb} colour */
function pixelOf([red, green, blue]) {
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}

/**
 * `colour` moved toward `other` by `share`.
 * @param {Rgb} colour
 * @param {Rgb} other
 * @param {number} share
 */
function mixed(colour, other, share) {
  return /** @type {Rgb} */ (colour.map((part, index) => Math.round(part + share * (other[index] - part))));
}

/**
 * @param {number} pixel
 * @param {number} shade
 */
function shaded(pixel, shade) {
  const red = Math.min(255, ((pixel & 255) * shade) >> 7);
  const green = Math.min(255, (((pixel >> 8) & 255) * shade) >> 7);
  const blue = Math.min(255, (((pixel >> 16) & 255) * shade) >> 7);
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}

/**
 * @param {Facts} facts
 * @param {Colouring} colouring
 */
function showsClasses({ classes }, colouring) {
  return classes?.replacesTime || colouring === "class";
}

/**
 * The pixel of each block before it is reached and after, without hill shading.
 * @param {Run} run
 * @param {Colouring} colouring
 * @param {Run | null} base
 */
function paletteOf(run, colouring, base) {
  const { colours, classes } = run.facts;
  const grounds = Int32Array.from([...colours.tones, colours.barrier, colours.tones[0], [255, 255, 255]], pixelOf);
  const ramp = Int32Array.from(colours.ramp, pixelOf);
  const [before, after] = [new Int32Array(run.blocks), new Int32Array(run.blocks)];
  for (let block = 0; block < before.length; block++) {
    before[block] = grounds[run.backdrop[block]];
    after[block] = run.ramp[block] < ramp.length ? ramp[run.ramp[block]] : before[block];
  }
  if (classes && showsClasses(run.facts, colouring)) {
    const fills = classes.all.map(({ colour }) => pixelOf(colour));
    run.class.forEach((number, block) => {
      if (number > 0) (run.isReached(block) ? after : before)[block] = fills[number - 1];
    });
  }
  if (colouring === "change" && base) {
    paintChanges(before, run, base);
    return { before, after: before };
  }
  return { before, after };
}

class Cells {
  /**
   * @param {Run} run
   * @param {Colouring} colouring
   * @param {Run | null} base The run from which a change is counted.
   */
  constructor(run, colouring, base) {
    this.run = run;
    this.colouring = colouring;
    this.base = base;
    this.palette = paletteOf(run, colouring, base);
    this.image = new ImageData(run.facts.cols, run.facts.rows);
    this.pixels = new Int32Array(this.image.data.buffer);
    this.painted = "";
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {number} stop
   * @param {boolean} withPieces Whether pieces are pixels, because they are too small to draw.
   */
  paint(canvas, stop, withPieces) {
    const { run, pixels, image } = this;
    const wanted = [stop, withPieces].join();
    if (wanted === this.painted) return;
    this.painted = wanted;
    this.paintStates(stop);
    if (withPieces && run.facts.pieces.length > 0) {
      for (let block = 0; block < pixels.length; block++) {
        const piece = run.pieceAt(block, stop);
        if (piece) pixels[block] = pixelOf(piece.colour);
      }
    }
    const { width, height } = image;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    contextOf(canvas).putImageData(image, 0, 0);
  }

  /** @param {number} stop */
  paintStates(stop) {
    const { run, pixels, palette: { before, after } } = this;
    const { phases, colours, glowStops } = run.facts;
    const byPhase = this.colouring === "phase";
    const fills = Int32Array.from(phases, (phase) => (byPhase && !phase.byArrival ? pixelOf(phase.colour) : 0));
    const spent = phases.findIndex((phase) => phase.isSpent);
    const pale = Int32Array.from({ length: spent < 0 ? 0 : 256 }, (_, pallor) =>
      pixelOf(mixed(phases[spent].colour, colours.paleSpent, pallor / 255)),
    );
    const [ember, hasPallor] = [pixelOf(colours.ember), run.pallor.length > 0];
    for (let block = 0; block < pixels.length; block++) {
      const index = run.changeAt(block, stop);
      let pixel = before[block];
      if (index >= 0) {
        const change = run.changes[index];
        const phase = change & 255;
        if (fills[phase] === 0) pixel = after[block];
        else if (phase === spent && change >> 8 > stop - glowStops) pixel = ember;
        else if (phase === spent && hasPallor) pixel = pale[run.pallor[block]];
        else if (phase > 0) pixel = fills[phase];
      }
      const shade = run.shade[block];
      pixels[block] = shade === 128 ? pixel : shaded(pixel, shade);
    }
  }

  /**
   * @param {number} block
   * @returns {Rgb}
   */
  colour(block) {
    const [red, green, blue] = this.image.data.subarray(4 * block, 4 * block + 3);
    return [red, green, blue];
  }
}
