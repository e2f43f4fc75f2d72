// The walker's moves, a tick each.

/**
 * Lists the moves, each as a button that goes to its tick.
 * @param {Facts} facts
 * @param {(stop: number) => void} go
 */
function listMoves({ moves, stops }, go) {
  byId("walk", HTMLElement).hidden = !moves?.count;
  const stopOf = new Map(stops.map(({ time }, stop) => [Number(time), stop]));
  const items = (moves?.first ?? []).map((move, index) => {
    const item = button(move, () => go(stopOf.get(index + 1) ?? 0));
    item.prepend(element("small", String(index + 1)), " ");
    return element("li", item);
  });
  const rest = moves ? moves.count - moves.first.length : 0;
  if (rest > 0) items.push(element("li", `and ${formatted(rest)} more`));
  byId("moves", HTMLElement).replaceChildren(...items);
}

/**
 * Says where the walker is, and marks the move that took it there.
 * @param {Facts} facts
 * @param {number} stop
 */
function showMove({ stops }, stop) {
  const { walker, time } = stops[stop];
  if (!walker) return;
  const list = byId("moves", HTMLElement);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  list.children[Number(time) - 1]?.querySelector("button")?.setAttribute("aria-current", "step");
  fill("walker", [`The walker is at (${walker.cell}).`]);
}
