// Mouse, pen and touch on the map: drag to pan, scroll or pinch to zoom, point and click.

/** A press that strays fewer pixels than this is a click. */
const SLOP = 5;

/**
 * @param {MapView} map
 * @param {{moved: () => void, point: (block: number) => void, click: (block: number) => void}} on
 */
function listenToGestures(map, on) {
  const { canvas } = map;
  /** @type {Map<number, Point>} Where each pressed pointer last was. */
  const pressed = new Map();
  let strayed = 0;

  /** @type {(event: MouseEvent) => Point} */
  const pixelsOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  /** @type {(event: MouseEvent) => number} */
  const blockOf = (event) => map.run.blockAt(map.toPoint(pixelsOf(event)));
  /** @type {(one: Point, other: Point) => number} */
  const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    strayed = pressed.size === 0 ? 0 : Infinity;
    pressed.set(event.pointerId, pixelsOf(event));
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [pressed.get(event.pointerId), pixelsOf(event)];
    if (!before) return on.point(blockOf(event));
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    pressed.set(event.pointerId, now);
    strayed += distance(before, now);
    if (strayed < SLOP) return;
    // A pinch is a zoom about the finger that did not move, so each finger in turn drags the map.
    if (other) map.zoom(Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1), other);
    else map.pan([now[0] - before[0], now[1] - before[1]]);
    on.moved();
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && strayed < SLOP) on.click(blockOf(event));
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
      map.zoom(Math.exp(-pixels / 400), pixelsOf(event));
      on.moved();
    },
    { passive: false },
  );
}
