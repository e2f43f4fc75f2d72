// Ties the viewer, the tools and the server to one job.

class Editor {
  /**
   * @param {Run} first The job before any edit.
   * @param {State} state
   * @param {Run} run
   */
  constructor(first, state, run) {
    this.first = first;
    this.firstWindow = first.facts.window;
    this.state = state;
    this.view = new Viewer(run);
    this.link = new Link(this.show.bind(this), this.complain.bind(this));
    /** @type {((state: State) => void)[]} */
    this.watchers = [];
    /** @type {Gesture | null} */
    this.gesture = null;
    /** Tells one gesture's steps from another's, also after a reload. */
    this.gestureNumber = Date.now();
    this.hasStepped = false;
    /** How many pixels from a place or a line the latest press may be, and still take it. */
    this.grasp = MOUSE.reach;
    this.advice = Object.assign(element("p"), { id: "advice", role: "status" });
    byId("frame", HTMLElement).append(this.advice);
    this.view.layers.push((context) => this.draw(context));

    const kit = KITS[state.model](this);
    this.fillToolbar(kit);
    byId("extra", HTMLElement).append(...kit.settings, takeAway(this));
    byId("toolbar", HTMLElement).hidden = byId("extra", HTMLElement).hidden = false;
    this.watch(() => this.compare());
    addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {Kit} kit */
  fillToolbar({ tools, buttons = [] }) {
    const [undo, redo] = [button("Undo", () => this.link.send("undo")), button("Redo", () => this.link.send("redo"))];
    this.watch(({ done, undone }) => ([undo.disabled, redo.disabled] = [done === 0, undone === 0]));
    const choices = tools.map((tool) => ({ tool, control: button(tool.name, () => choose(tool)) }));
    /** @param {LiveTool} chosen */
    const choose = (chosen) => {
      for (const { tool, control } of choices) {
        control.setAttribute("aria-pressed", String(tool === chosen));
        for (const option of tool.options ?? []) option.hidden = tool !== chosen;
      }
      this.take(chosen);
    };
    const controls = choices.flatMap(({ tool, control }) => [control, ...(tool.options ?? [])]);
    byId("toolbar", HTMLElement).append(...controls, ...buttons, undo, redo);
    choose(tools[0]);
  }

  /** @param {LiveTool} tool */
  take({ begin, hint }) {
    /** @param {(gesture: Gesture) => void} act */
    const end = (act) => {
      if (this.gesture) act(this.gesture);
      this.gesture = null;
      pinMap(false);
    };
    this.say(hint);
    this.view.tool = {
      down: (spot, event) => {
        this.grasp = event instanceof PointerEvent && event.pointerType === "touch" ? FINGER.reach : MOUSE.reach;
        this.gestureNumber++;
        this.hasStepped = false;
        this.gesture = begin(this, spot);
        pinMap(this.gesture !== null);
        return this.gesture !== null;
      },
      move: (spot) => this.gesture?.move?.(spot),
      up: (spot) => end((gesture) => gesture.up(spot)),
      // A pinch began as this gesture, by chance.
      cancel: () => end(() => this.hasStepped && this.link.send({ cancel: { gesture: this.gestureNumber } })),
    };
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || event.target instanceof HTMLInputElement)
      return;
    event.preventDefault();
    this.link.send(key === "y" || event.shiftKey ? "redo" : "undo");
  }

  /** @param {Edit} edit */
  edit(edit) {
    this.link.send({ edit: { edit } });
  }

  /**
   * An edit that replaces the last one of the same gesture.
   * @param {Edit} edit
   */
  step(edit) {
    this.hasStepped = true;
    this.link.send({ edit: { edit, gesture: this.gestureNumber } });
  }

  /**
   * Calls `watcher` now, and with each new state.
   * @param {(state: State) => void} watcher
   */
  watch(watcher) {
    this.watchers.push(watcher);
    watcher(this.state);
  }

  /**
   * @param {State} state
   * @param {Run} run
   */
  async show(state, run) {
    this.state = state;
    if (state.refusals.length > 0) this.complain(state.refusals.join("\n"));
    else this.say("");
    const painted = this.view.replace(run);
    for (const watcher of this.watchers) watcher(state);
    await painted;
  }

  /** A dish that has grown up or left counts its cells from a new corner, and so must the first. */
  compare() {
    const { corner, done } = this.state;
    this.first.facts.window = this.firstWindow.map((at, axis) =>
      axis < 2 ? String(BigInt(at) - BigInt(corner[axis])) : at,
    );
    this.view.compare(done > 0 ? this.first : null);
  }

  /** @param {string} text */
  say(text) {
    Object.assign(this.advice, { textContent: text, className: "" });
  }

  /** @param {string} message */
  complain(message) {
    Object.assign(this.advice, { textContent: `Not done: ${message.replaceAll("`", "")}`, className: "refusal" });
  }

  /** @param {CanvasRenderingContext2D} context */
  draw(context) {
    const { model, lines, wind } = this.state;
    for (const line of lines) drawStroke(context, this.view.map, line);
    if (model === "wildfire" && wind.metres_per_second > 0) drawWind(context, wind.from);
    if (model === "culture") drawFirstCells(context, this.view.map);
    this.gesture?.draw?.(context);
  }

  /** @param {Cell} spot */
  isOnMap(spot) {
    return isSameCell(this.nearestCell(spot), cellUnder(spot));
  }

  /**
   * @param {Cell} spot
   * @returns {Cell}
   */
  nearestCell(spot) {
    const [row, col] = cellUnder(spot).map((at, axis) => Math.max(0, Math.min(this.state.shape[axis] - 1, at)));
    return [row, col];
  }

  /** @param {Cell} cell */
  pixelsOf(cell) {
    return this.view.map.cellToPixels(middleOf(cell));
  }

  /**
   * The thing that has the pressed cell, or else the nearest within grasp.
   * @template T
   * @param {T[]} things
   * @param {Cell} spot
   * @param {(thing: T) => Cell[]} cellsOf
   */
  nearest(things, spot, cellsOf) {
    const pressed = this.view.map.cellToPixels(spot);
    let [best, least] = [/** @type {T | null} */ (null), this.grasp];
    for (const thing of things) {
      for (const cell of cellsOf(thing)) {
        const away = isSameCell(cell, cellUnder(spot)) ? 0 : distance(this.pixelsOf(cell), pressed);
        if (away <= least) [best, least] = [thing, away];
      }
    }
    return best;
  }
}

/**
 * The text above the map grows and shrinks with each solve, which must not move the map under a drag.
 * @param {boolean} isPinned
 */
function pinMap(isPinned) {
  const frame = byId("frame", HTMLElement);
  const box = frame.getBoundingClientRect();
  for (const side of /** @type {const} */ (["left", "top", "width", "height"])) {
    frame.style.setProperty(`--${side}`, `${box[side]}px`);
  }
  frame.classList.toggle("pinned", isPinned);
}

/** @param {boolean} hasStartPage */
function startEditor(hasStartPage) {
  /** @type {(address: string) => Promise<ArrayBuffer>} */
  const load = async (address) => (await ask(address)) ?? load(address);
  const editor = Promise.all([load("first"), load("now")]).then(
    ([first, now]) => new Editor(Run.fromBytes(first), ...readFrame(now)),
  );
  Object.assign(globalThis, { editor, viewer: editor.then(({ view }) => view) });
  editor.catch((error) => fill("status", [`This page could not be opened: ${error.message}`]));
  if (hasStartPage) byId("extra", HTMLElement).append(Object.assign(element("a", "← All models"), { href: "../" }));
}
