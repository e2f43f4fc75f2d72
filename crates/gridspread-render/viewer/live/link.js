// The line to the server, which holds the edits and solves after each.

/** @typedef {"sources" | "targets"} ListName */
/** @typedef {{list: ListName, key: number, cell: Cell}} Handle A place that can be moved. */
/** @typedef {{key: number, cells: Cell[], is_road: boolean}} Stroke */
/** @typedef {{key: number, is_road: boolean, class: string, label: string | null, value: number | null}} ClassRow */
/** @typedef {{kind: string} & Record<string, unknown>} Edit `edit.rs` lists the kinds. */
/** @typedef {"undo" | "redo" | {edit: {edit: Edit, gesture?: number}} | {cancel: {gesture: number}}} Action */

/**
 * The job as it stands.
 * @typedef {object} State
 * @property {"fire" | "cost" | "wildfire" | "blast" | "culture"} model
 * @property {Cell} shape The rows and columns of the first grid.
 * @property {Cell} corner Where the grid's top left lies on the first grid. Only a dish grows.
 * @property {Record<string, string | undefined>} flags
 * @property {{metres_per_second: number, from: number}} wind
 * @property {Handle[]} places
 * @property {Stroke[]} lines
 * @property {ClassRow[]} classes
 * @property {string} command
 * @property {number | null} within The reach to offer for a new site, if there are weights.
 * @property {number} done
 * @property {number} undone
 * @property {string[]} refusals Why edits were left out.
 */

/** The milliseconds that an action has to itself before the next may cancel it. */
const HEAD_START = { gesture: 500, single: 40 };
/** The status of a request that a later one has cancelled. */
const OVERTAKEN = 409;

/**
 * The body of a good response, or `null` if the request was cancelled.
 * @param {string} address
 * @param {RequestInit} [options]
 */
async function ask(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("gridspread does not answer; its command may have ended");
  });
  if (response.status === OVERTAKEN) return null;
  if (!response.ok) throw new Error(await response.text());
  return response.arrayBuffer();
}

/**
 * Undoes the packing in `session.rs`.
 * @param {ArrayBuffer} bytes
 * @returns {[State, Run]}
 */
function readFrame(bytes) {
  const end = 4 + new DataView(bytes).getUint32(0, true);
  return [JSON.parse(new TextDecoder().decode(bytes.slice(4, end))), Run.fromBytes(bytes, end)];
}

/** @param {Action | undefined} action */
function gestureOf(action) {
  return typeof action === "object" && "edit" in action ? action.edit.gesture : undefined;
}

class Link {
  /**
   * @param {(state: State, run: Run) => Promise<void>} show
   * @param {(message: string) => void} complain
   */
  constructor(show, complain) {
    this.show = show;
    this.complain = complain;
    /** @type {Action[]} The first has been sent, and has its head start. */
    this.queue = [];
    this.asked = 0;
    this.shown = 0;
    this.unanswered = 0;
  }

  /**
   * Of the steps of a gesture that come faster than the solves, only the latest is sent.
   * @param {Action} action
   */
  async send(action) {
    const { queue } = this;
    const gesture = gestureOf(action);
    if (queue.length > 1 && gesture !== undefined && gesture === gestureOf(queue.at(-1))) queue.pop();
    if (queue.push(action) > 1) return;
    for (; queue.length > 0; queue.shift()) {
      const wait = gestureOf(queue[0]) === undefined ? HEAD_START.single : HEAD_START.gesture;
      const answered = this.request("action", { method: "POST", body: JSON.stringify(queue[0]) });
      await Promise.race([answered, new Promise((resolve) => setTimeout(resolve, wait))]);
    }
  }

  /**
   * @param {string} address
   * @param {RequestInit} [options]
   */
  async request(address, options) {
    const number = ++this.asked;
    this.count(1);
    try {
      let bytes = await ask(address, options);
      // Another tab's edit has overtaken this one.
      while (!bytes && number === this.asked) bytes = await ask("now");
      if (bytes && number > this.shown) {
        this.shown = number;
        await this.show(...readFrame(bytes));
      }
    } catch (error) {
      this.complain(/** @type {Error} */ (error).message);
    }
    this.count(-1);
  }

  /** @param {number} change */
  count(change) {
    this.unanswered += change;
    document.body.classList.toggle("solving", this.unanswered > 0 || this.queue.length > 1);
  }
}
