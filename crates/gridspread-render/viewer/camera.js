// Where the map is panned and zoomed to, and so where each point of it is on the canvas.

/** The fewest pixels along the side of a block that holds digits, and the most of any block. */
const BOARD_SIDE = 16;
const LARGEST_SIDE = 120;

/**
 * @param {Point} one
 * @param {Point} other
 */
function distance(one, other) {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

class Camera {
  /**
   * @param {Run} run
   * @param {HTMLCanvasElement} canvas
   */
  constructor(run, canvas) {
    this.run = run;
    this.canvas = canvas;
    /** @type {Point} The canvas's width and height. */
    this.size = [0, 0];
    /** @type {Point} The point in the middle of the canvas. */
    this.centre = [0, 0];
    /** The pixels along a block's shorter side. */
    this.scale = 1;
    /** Whether the whole map is fitted to the canvas, and so should stay fitted. */
    this.isFitted = true;
    this.measure();
  }

  /** @returns {Point} */
  get middle() {
    return [this.size[0] / 2, this.size[1] / 2];
  }

  /** @returns {Point} A block's width and height, in pixels. */
  get side() {
    const [across, down] = this.run.facts.stretch;
    return [this.scale * across, this.scale * down];
  }

  /** A cell's width and height, in pixels. */
  get cellSide() {
    return this.side.map((pixels) => pixels / Number(this.run.facts.stride));
  }

  /** Whether blocks are large enough to hold digits and pieces. */
  get isBoard() {
    return this.scale >= BOARD_SIDE;
  }

  /** Whether there is room for longer labels. */
  get isWide() {
    return this.size[0] > 600;
  }

  get fittingScale() {
    const { rows, cols, stretch } = this.run.facts;
    const [width, height] = this.size.map((pixels) => Math.max(1, pixels - 12));
    return Math.min(width / cols / stretch[0], height / rows / stretch[1], LARGEST_SIDE);
  }

  /** Takes the canvas's size. */
  measure() {
    this.size = [this.canvas.clientWidth, this.canvas.clientHeight];
    if (this.isFitted) this.fit();
  }

  fit() {
    this.scale = this.fittingScale;
    this.centre = [this.run.facts.cols / 2, this.run.facts.rows / 2];
    this.isFitted = true;
  }

  /**
   * Shows another run, with each cell where it was unless the map is fitted.
   * @param {Run} run
   */
  replace(run) {
    const before = this.run;
    this.run = run;
    if (this.isFitted) return this.fit();
    this.scale *= Number(run.facts.stride) / Number(before.facts.stride);
    this.centreOn(run.toPoint(before.toCell(this.centre)));
  }

  /**
   * Centres on the point of the map that is nearest to this one.
   * @param {Point} point
   */
  centreOn([x, y]) {
    const { rows, cols } = this.run.facts;
    this.centre = [Math.max(0, Math.min(cols, x)), Math.max(0, Math.min(rows, y))];
    this.isFitted = false;
  }

  /** @param {Point} by In pixels. */
  pan([across, down]) {
    this.centreOn(this.toPoint([this.middle[0] - across, this.middle[1] - down]));
  }

  /**
   * @param {number} factor
   * @param {Point} about The pixel that stays where it is.
   */
  zoom(factor, about = this.middle) {
    if (factor < 1 && this.scale * factor <= this.fittingScale) return this.fit();
    const point = this.toPoint(about);
    this.scale = Math.min(LARGEST_SIDE, this.scale * factor);
    const [x, y] = this.toPixels(point);
    this.pan([about[0] - x, about[1] - y]);
  }

  /** @param {Point} pixels */
  shows([x, y]) {
    return x >= 0 && x <= this.size[0] && y >= 0 && y <= this.size[1];
  }

  /**
   * Pans to a point if it is out of view.
   * @param {Point} point
   */
  reveal(point) {
    if (!this.shows(this.toPixels(point))) this.centreOn(point);
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toPixels([x, y]) {
    const { centre, size, side } = this;
    return [size[0] / 2 + (x - centre[0]) * side[0], size[1] / 2 + (y - centre[1]) * side[1]];
  }

  /**
   * @param {Point} pixels
   * @returns {Point}
   */
  toPoint([x, y]) {
    const { centre, size, side } = this;
    return [centre[0] + (x - size[0] / 2) / side[0], centre[1] + (y - size[1] / 2) / side[1]];
  }

  /** @param {Cell} cell */
  cellToPixels(cell) {
    return this.toPixels(this.run.toPoint(cell));
  }

  /** @param {Point} pixels */
  pixelsToCell(pixels) {
    return this.run.toCell(this.toPoint(pixels));
  }
}
