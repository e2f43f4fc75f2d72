// A run's data, and questions about one block of it.

class Run {
  /** @param {ArrayBuffer} buffer What `page_data` gives, from its byte `first` on. */
  static fromBytes(buffer, first = 0) {
    return new Run(readRaw(buffer, first));
  }

  /** @param {Data} data */
  constructor({ facts, columns }) {
    this.facts = facts;
    this.blocks = facts.rows * facts.cols;
    this.isReduced = facts.stride !== "1";
    this.last = facts.stops.length - 1;
    /** Which cell of its diagonal stands for a block, counted from the centre. */
    this.probe = new Uint8Array(columns.probe);
    /** The index of the arrival's colour, or one past the last if there is no arrival. */
    this.ramp = new Uint8Array(columns.ramp);
    /** The index of a tone. Past the last come a barrier, a piece and no data. */
    this.backdrop = new Uint8Array(columns.backdrop);
    /** Hill shading, where 128 changes nothing. */
    this.shade = new Uint8Array(columns.shade);
    /** The number of the block's class, from 1, or 0. */
    this.class = new Uint8Array(columns.class);
    /** How pale the block is when it is spent, from 0 to 255. It is empty if all are alike. */
    this.pallor = new Uint8Array(columns.pallor);
    this.arrival = facts.wholeClock ? new BigUint64Array(columns.arrival) : new Float64Array(columns.arrival);
    this.value = new Float64Array(columns.value);
    this.cause = new BigUint64Array(columns.cause);
    /** What to add to a block's index for the block that it was reached from. */
    this.back = new Int32Array(columns.back);
    /** Every block's changes in turn, each a stop times 256 plus the new phase. */
    this.changes = new Uint32Array(columns.changes);
    /** The cause of each change, for a model in which a cell may have several. */
    this.changeCauses = new Uint32Array(columns.changeCauses);
    this.firstChange = new Uint32Array(this.blocks + 1);
    /** For a block with a piece, the stop at which it is gone times 256 plus its kind. */
    this.piece = new Uint32Array(this.blocks);
    this.index(new Uint16Array(columns.changeCounts), new Uint32Array(columns.pieces));
    this.places = new Places(this);
  }

  /**
   * @param {Uint16Array} changeCounts
   * @param {Uint32Array} pieces
   */
  index(changeCounts, pieces) {
    const { firstChange, backdrop, piece } = this;
    const hasPiece = this.facts.colours.tones.length + 1;
    for (let block = 0, next = 0; block < changeCounts.length; block++) {
      firstChange[block + 1] = firstChange[block] + changeCounts[block];
      if (backdrop[block] === hasPiece) piece[block] = pieces[next++];
    }
  }

  /**
   * The index of the block's latest change by `stop`, or -1 if it has had none.
   * @param {number} block
   * @param {number} stop
   */
  changeAt(block, stop) {
    for (let i = this.firstChange[block + 1] - 1; i >= this.firstChange[block]; i--) {
      if (this.changes[i] >> 8 <= stop) return i;
    }
    return -1;
  }

  /**
   * @param {number} block
   * @param {number} stop
   */
  phaseAt(block, stop) {
    return (this.changes[this.changeAt(block, stop)] ?? 0) & 255;
  }

  /**
   * The number of what the block's state at `stop` is due to, or of what will first reach it.
   * @param {number} block
   * @param {number} stop
   */
  causeAt(block, stop) {
    return BigInt(this.changeCauses[this.changeAt(block, stop)] || this.cause[block]);
  }

  /**
   * @param {number} block
   * @param {number} stop
   */
  pieceAt(block, stop) {
    return stop < this.piece[block] >> 8 ? this.facts.pieces[this.piece[block] & 255] : null;
  }

  /** @param {number} block */
  className(block) {
    return this.facts.classes?.all[this.class[block] - 1]?.name;
  }

  /** @param {number} block */
  isReached(block) {
    return this.ramp[block] < this.facts.colours.ramp.length;
  }

  /**
   * What a block that can never be entered is called, or null for any other.
   * @param {number} block
   */
  closure(block) {
    const kind = this.backdrop[block] - this.facts.colours.tones.length;
    return kind === 0 ? this.facts.words.barrier : kind === 2 ? "no data" : null;
  }

  /**
   * @param {number} block
   * @returns {Point}
   */
  centre(block) {
    return [(block % this.facts.cols) + 0.5, Math.floor(block / this.facts.cols) + 0.5];
  }

  /**
   * The block at a point, or -1 outside them all.
   * @param {Point} point
   */
  blockAt([x, y]) {
    const { rows, cols } = this.facts;
    return x >= 0 && x < cols && y >= 0 && y < rows ? Math.floor(y) * cols + Math.floor(x) : -1;
  }

  /**
   * @param {Cell} cell
   * @returns {Point}
   */
  toPoint([row, col]) {
    const { window, stride } = this.facts;
    return [(col - Number(window[1])) / Number(stride), (row - Number(window[0])) / Number(stride)];
  }

  /**
   * @param {Point} point
   * @returns {Cell}
   */
  toCell([x, y]) {
    const { window, stride } = this.facts;
    return [Number(window[0]) + y * Number(stride), Number(window[1]) + x * Number(stride)];
  }

  /**
   * "row, column" of the cell that stands for a block, as the command takes them.
   * @param {number} block
   */
  position(block) {
    const stride = BigInt(this.facts.stride);
    const window = this.facts.window.map(BigInt);
    const along = (stride / 2n + BigInt(this.probe[block])) % stride;
    const position = this.centre(block).reverse().map((centre, axis) => {
      const [at, last] = [BigInt(centre - 0.5) * stride + along, window[2 + axis] - 1n];
      return window[axis] + (at < last ? at : last);
    });
    return position.join(", ");
  }

  /**
   * The blocks from `block` back to where the spread began.
   * @param {number} block
   */
  routeFrom(block) {
    // A reduced route could close on itself; a set also ends the walk where a block has no link.
    const route = new Set();
    for (let at = block; !route.has(at); at += this.back[at]) route.add(at);
    return /** @type {number[]} */ ([...route]);
  }
}
