// Text on the map, put where it covers no other and is not cut by the edge.

/** @typedef {{x: number, y: number, width: number, height: number}} Box In pixels, from its top left. */

const LABEL_HEIGHT = 18;
const LEADING = 14;
const LONGEST_LABEL = 28;

/** @param {string} name */
function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : name;
}

/**
 * @param {Point} centre
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
function boxAround([x, y], width, height) {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/**
 * @param {Box} one
 * @param {Box} other
 */
function overlap(one, other) {
  const across = one.x < other.x + other.width && other.x < one.x + one.width;
  return across && one.y < other.y + other.height && other.y < one.y + one.height;
}

class Labels {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Point} size Of the canvas.
   */
  constructor(context, size) {
    this.context = context;
    this.size = size;
    /** @type {Box[]} What no label may cover. */
    this.taken = [];
    /** @type {{text: string, box: Box, place?: Place}[]} */
    this.written = [];
  }

  /**
   * Writes lines beside a place's marker, the first in bold, and says whether there was room.
   * @param {Place} place
   * @param {string[]} lines
   * @param {Point} centre
   * @param {number} radius Or 0 if there is no marker to keep clear of.
   */
  writeBeside(place, lines, [x, y], radius) {
    const fonts = [`600 12px ${TYPEFACE}`, `12px ${TYPEFACE}`];
    const width = Math.max(...lines.map((line, index) => this.measure(line, fonts[index])));
    const height = LABEL_HEIGHT + LEADING * (lines.length - 1);
    const [across, down] = [radius + 2 + width / 2, radius + 2 + height / 2];
    const ways = [[0, 0], [1, 0], [-1, 0], [0, -1], [0, 1], [0.7, -1], [0.7, 1], [-0.7, -1], [-0.7, 1]];
    const box = this.reserve(ways.slice(radius > 0 ? 1 : 0).map(([i, j]) => [x + i * across, y + j * down]), width, height);
    if (!box) return false;
    this.drawTag(box);
    lines.forEach((line, index) => {
      this.context.font = fonts[index];
      this.context.fillText(line, box.x + width / 2, box.y + LABEL_HEIGHT / 2 + LEADING * index + 0.5);
    });
    this.written.push({ text: lines.join("\n"), box, place });
    return true;
  }

  /**
   * Writes at the first of some points that has room.
   * @param {string} text
   * @param {Point[]} centres
   */
  writeOn(text, centres) {
    const { context } = this;
    const box = this.reserve(centres, this.measure(text, `12px ${TYPEFACE}`), LABEL_HEIGHT);
    if (!box) return;
    this.drawTag(box);
    context.fillText(text, box.x + box.width / 2, box.y + box.height / 2 + 0.5);
    this.written.push({ text, box });
  }

  /**
   * Draws what a label is written on, and leaves the ink ready.
   * @param {Box} box
   */
  drawTag({ x, y, width, height }) {
    const { context } = this;
    context.beginPath();
    context.roundRect(x, y + 0.5, width, height - 1, 4);
    Object.assign(context, { fillStyle: "rgb(255 255 255 / 88%)" }).fill();
    context.fillStyle = INK;
  }

  /**
   * Sets the font, and gives the width of a label in it.
   * @param {string} text
   * @param {string} font
   */
  measure(text, font) {
    return Object.assign(this.context, { font }).measureText(text).width + 8;
  }

  /**
   * Takes the first free box around one of these points.
   * @param {Point[]} centres
   * @param {number} width
   * @param {number} height
   */
  reserve(centres, width, height) {
    for (const centre of centres) {
      const box = boxAround(centre, width, height);
      const isInside = box.x >= 0 && box.y >= 0 && box.x + width <= this.size[0] && box.y + height <= this.size[1];
      if (!isInside || this.taken.some((other) => overlap(box, other))) continue;
      this.taken.push(box);
      return box;
    }
    return null;
  }

  /**
   * The place whose name is at a pixel.
   * @param {Point} pixels
   */
  placeAt(pixels) {
    return this.written.find(({ box }) => overlap(box, boxAround(pixels, 2, 2)))?.place;
  }
}
