// Mouse, pen and touch on the map: drag to pan, scroll or pinch to zoom, point and click.

/**
 * Takes drags from the map, in the model's cells.
 * @typedef {object} Tool
 * @property {(cell: Cell, event: PointerEvent | KeyboardEvent) => boolean} down Whether it takes this one.
 * @property {(cell: Cell) => void} move
 * @property {(cell: Cell) => void} up
 * @property {() => void} cancel
 */

/** In pixels: how far a click may stray, and how far it may miss a marker by. */
const MOUSE = { slop: 5, reach: 12 };
const FINGER = { slop: 10, reach: 22 };

class Gestures {
  /** @param {Viewer} view */
  constructor(view) {
    this.view = view;
    /** @type {Map<number, Point>} Where each pressed pointer last was. */
    this.pressed = new Map();
    /** Whether the press has become a drag or a pinch. */
    this.isMoving = false;
    /** @type {Tool | null} The tool that has taken the press. */
    this.taker = null;
    const { canvas } = view.map;
    canvas.addEventListener("pointerdown", (event) => this.down(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.up(event));
    canvas.addEventListener("pointercancel", (event) => this.cancel(event));
    canvas.addEventListener("pointerleave", () => view.point(null));
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  pixelsOf(event) {
    const { left, top } = this.view.map.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {PointerEvent} event */
  choiceOf(event) {
    const { reach } = event.pointerType === "touch" ? FINGER : MOUSE;
    return this.view.painter.overlay.choiceAt(this.pixelsOf(event), reach);
  }

  /** @param {PointerEvent} event */
  down(event) {
    if (event.button !== 0) return;
    const { map, tool } = this.view;
    this.isMoving = this.pressed.size > 0;
    this.pressed.set(event.pointerId, this.pixelsOf(event));
    map.canvas.setPointerCapture(event.pointerId);
    this.taker?.cancel();
    this.taker = !this.isMoving && tool?.down(map.pixelsToCell(this.pixelsOf(event)), event) ? tool : null;
    this.view.update();
  }

  /** @param {PointerEvent} event */
  move(event) {
    const { view, pressed, view: { map } } = this;
    const [before, now] = [pressed.get(event.pointerId), this.pixelsOf(event)];
    if (!before) return view.point(this.choiceOf(event));
    this.isMoving ||= distance(before, now) >= (event.pointerType === "touch" ? FINGER : MOUSE).slop;
    if (!this.isMoving && !this.taker) return;
    pressed.set(event.pointerId, now);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    // A pinch is a zoom about the finger that did not move, so each finger in turn drags the map.
    if (other) map.zoom(Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1), other);
    else if (this.taker) this.taker.move(map.pixelsToCell(now));
    else if (!map.isFitted) map.pan([now[0] - before[0], now[1] - before[1]]);
    view.update();
  }

  /** @param {PointerEvent} event */
  up(event) {
    const { view, taker } = this;
    if (!this.pressed.delete(event.pointerId)) return;
    this.taker = null;
    if (taker) taker.up(view.map.pixelsToCell(this.pixelsOf(event)));
    else if (!this.isMoving) view.hold(this.choiceOf(event));
    view.update();
  }

  /** @param {PointerEvent} event */
  cancel(event) {
    this.pressed.delete(event.pointerId);
    this.taker?.cancel();
    this.taker = null;
    this.view.update();
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
    this.view.map.zoom(Math.exp(-pixels / 400), this.pixelsOf(event));
    this.view.update();
  }
}
