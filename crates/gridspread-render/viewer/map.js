// The map: where it is panned and zoomed to, and what is drawn on it.

const INK = "#1c2026";
/** The fewest pixels along the side of a block that holds digits, and the most of any block. */
const BOARD_SIDE = 16;
const LARGEST_SIDE = 120;
const MOST_NAMED = 40;

/**
 * Sizes a canvas for the screen, clears it, and gives a context that measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function cleared(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = contextOf(canvas);
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
}

/**
 * Begins the path of a disc, a square or a diamond.
 * @param {CanvasRenderingContext2D} context
 * @param {string} shape
 * @param {Point} centre
 * @param {number} radius
 */
function outline(context, shape, [x, y], radius) {
  context.beginPath();
  if (shape === "disc") context.arc(x, y, radius, 0, 2 * Math.PI);
  else if (shape === "square") context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
  else for (const [i, j] of [[0, -1.2], [1.2, 0], [0, 1.2], [-1.2, 0]]) context.lineTo(x + i * radius, y + j * radius);
  context.closePath();
}

/**
 * Strokes the current path over a white edge, so that it shows on any colour.
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} width
 */
function strokeEdged(context, colour, width) {
  Object.assign(context, { strokeStyle: "white", lineWidth: width + 2.5 }).stroke();
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke();
}

/** @param {Rgb} colour */
function inkOn([red, green, blue]) {
  return 0.299 * red + 0.587 * green + 0.114 * blue > 135 ? INK : "white";
}

class MapView {
  /**
   * @param {Run} run
   * @param {HTMLCanvasElement} canvas For what changes with time.
   * @param {HTMLCanvasElement} overlay For lines and places, which are slow to draw and seldom do.
   */
  constructor(run, canvas, overlay) {
    this.run = run;
    this.canvas = canvas;
    this.overlay = overlay;
    this.cells = new Cells(run);
    this.isochrones = isochrones(run);
    this.levelsPassed = 0;
    this.scale = 1;
    /** @type {Point} The top left corner of the blocks, in pixels. */
    this.origin = [0, 0];
    /** @type {number[]} The blocks of the traced route. */
    this.route = [];
    this.isOverlayStale = true;
    this.fit();
  }

  /** @returns {Point} */
  get middle() {
    return [this.canvas.clientWidth / 2, this.canvas.clientHeight / 2];
  }

  /** @returns {Point} A block's width and height, in pixels. */
  get side() {
    const [across, down] = this.run.facts.stretch;
    return [this.scale * across, this.scale * down];
  }

  get isBoard() {
    return this.scale >= BOARD_SIDE;
  }

  get fittingScale() {
    const { rows, cols, stretch } = this.run.facts;
    const [x, y] = this.middle;
    return Math.min((1.96 * x) / cols / stretch[0], (1.96 * y) / rows / stretch[1], LARGEST_SIDE);
  }

  fit() {
    this.scale = this.fittingScale;
    this.centreOn([this.run.facts.cols / 2, this.run.facts.rows / 2]);
  }

  /** @param {Point} point */
  centreOn(point) {
    const [x, y] = this.toPixels(point);
    this.pan([this.middle[0] - x, this.middle[1] - y]);
  }

  /**
   * Moves the map, but never so far that its edge passes the middle.
   * @param {Point} by In pixels.
   */
  pan(by) {
    const blocks = [this.run.facts.cols, this.run.facts.rows];
    for (const axis of [0, 1]) {
      const least = this.middle[axis] - blocks[axis] * this.side[axis];
      this.origin[axis] = Math.max(least, Math.min(this.middle[axis], this.origin[axis] + by[axis]));
    }
    this.isOverlayStale = true;
  }

  /**
   * @param {number} factor
   * @param {Point} about The pixel that stays where it is.
   */
  zoom(factor, about = this.middle) {
    const point = this.toPoint(about);
    this.scale = Math.max(this.fittingScale / 2, Math.min(LARGEST_SIDE, this.scale * factor));
    const [x, y] = this.toPixels(point);
    this.pan([about[0] - x, about[1] - y]);
  }

  /**
   * Pans to a block if it is out of view.
   * @param {number} block
   */
  reveal(block) {
    const pixels = this.toPixels(this.run.centre(block));
    if (pixels.some((at, axis) => at < 0 || at > 2 * this.middle[axis])) this.centreOn(this.run.centre(block));
  }

  /** @param {number[]} route */
  trace(route) {
    this.route = route;
    this.isOverlayStale = true;
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toPixels([x, y]) {
    return [this.origin[0] + x * this.side[0], this.origin[1] + y * this.side[1]];
  }

  /**
   * @param {Point} pixels
   * @returns {Point}
   */
  toPoint([x, y]) {
    return [(x - this.origin[0]) / this.side[0], (y - this.origin[1]) / this.side[1]];
  }

  /**
   * @param {number} stop
   * @param {boolean} byArrival
   * @param {number} chosen The block to outline, or -1.
   */
  draw(stop, byArrival, chosen) {
    const { rows, cols } = this.run.facts;
    const [width, height] = this.side;
    this.cells.paint(stop, byArrival, !this.isBoard);
    const context = cleared(this.canvas);
    context.imageSmoothingEnabled = this.scale * devicePixelRatio < 1;
    context.drawImage(this.cells.canvas, ...this.origin, cols * width, rows * height);
    if (this.isBoard) this.drawBoard(context, stop);
    if (chosen >= 0) {
      const [x, y] = this.toPixels(this.run.centre(chosen));
      const [across, down] = [Math.max(width - 3, 7), Math.max(height - 3, 7)];
      context.beginPath();
      context.rect(x - across / 2, y - down / 2, across, down);
      strokeEdged(context, INK, 1.5);
    }
    const time = Number(this.run.facts.stops[stop].time);
    const passed = this.isochrones.filter(({ level }) => level <= time).length;
    if (this.isOverlayStale || passed !== this.levelsPassed) {
      this.levelsPassed = passed;
      this.drawOverlay();
    }
  }

  /**
   * Rules, pieces and digits, for the blocks in view.
   * @param {CanvasRenderingContext2D} context
   * @param {number} stop
   */
  drawBoard(context, stop) {
    const { run, scale } = this;
    const { rows, cols, writesCause } = run.facts;
    const [left, top] = this.toPoint([0, 0]).map((at) => Math.max(0, Math.floor(at)));
    const [right, bottom] = this.toPoint([this.canvas.clientWidth, this.canvas.clientHeight]);
    context.fillStyle = "rgb(255 255 255 / 70%)";
    for (let row = top; row < Math.min(rows, bottom); row++) {
      context.fillRect(...this.toPixels([0, row]), cols * this.side[0], 1);
    }
    for (let col = left; col < Math.min(cols, right); col++) {
      context.fillRect(...this.toPixels([col, 0]), 1, rows * this.side[1]);
    }
    context.font = `${Math.max(10, scale * 0.34)}px system-ui, sans-serif`;
    const mostLetters = scale < 40 ? 2 : 4;
    for (let row = top; row < Math.min(rows, bottom); row++) {
      for (let col = left; col < Math.min(cols, right); col++) {
        const block = row * cols + col;
        const centre = this.toPixels(run.centre(block));
        const piece = run.pieceAt(block, stop);
        const number = !writesCause ? run.value[block] : run.phaseAt(block, stop) ? Number(run.cause[block]) : NaN;
        const text = piece?.letter ?? (Number.isNaN(number) ? "" : String(Number(number.toPrecision(4))));
        if (piece) {
          outline(context, piece.shape, centre, scale * 0.3);
          Object.assign(context, { fillStyle: css(piece.colour) }).fill();
        }
        context.fillStyle = inkOn(piece?.colour ?? this.cells.colour(block));
        if (text.length <= mostLetters) context.fillText(text, ...centre);
      }
    }
  }

  drawOverlay() {
    const { routes, colours, sources, targets } = this.run.facts;
    const context = cleared(this.overlay);
    const lines = new Path2D();
    const toPixels = new DOMMatrix([this.side[0], 0, 0, this.side[1], ...this.origin]);
    for (const { path } of this.isochrones.slice(0, this.levelsPassed)) lines.addPath(path, toPixels);
    Object.assign(context, { strokeStyle: "rgb(20 20 30 / 65%)", lineWidth: 1 }).stroke(lines);
    for (const route of routes) this.drawLine(context, route, css(colours.route));
    this.drawLine(context, this.route.map((block) => this.run.centre(block)), INK);
    const isNamed = sources.length + targets.length <= MOST_NAMED;
    for (const marker of sources) this.drawMarker(context, marker, "disc", isNamed);
    for (const marker of targets) this.drawMarker(context, marker, "diamond", isNamed);
    this.isOverlayStale = false;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Point[]} points
   * @param {string} colour
   */
  drawLine(context, points, colour) {
    context.beginPath();
    for (const point of points) context.lineTo(...this.toPixels(point));
    strokeEdged(context, colour, 2.2);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Marker} marker
   * @param {string} shape
   * @param {boolean} isNamed
   */
  drawMarker(context, { at, name }, shape, isNamed) {
    const [x, y] = this.toPixels(at);
    const isRing = this.isBoard && !this.run.isReduced;
    const radius = isRing ? this.scale * 0.36 : isNamed ? 5.5 : 2.5;
    outline(context, shape, [x, y], radius);
    if (isRing) {
      strokeEdged(context, INK, 2);
    } else {
      Object.assign(context, { fillStyle: "white" }).fill();
      Object.assign(context, { strokeStyle: INK, lineWidth: radius / 2.5 }).stroke();
    }
    if (!isNamed) return;
    Object.assign(context, { font: "14px system-ui, sans-serif", textAlign: "left" });
    Object.assign(context, { strokeStyle: "white", lineWidth: 3, fillStyle: INK });
    context.strokeText(name, x + radius + 6, y);
    context.fillText(name, x + radius + 6, y);
  }
}
