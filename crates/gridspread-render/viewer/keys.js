// The keyboard. Keys work wherever the focus is, unless what has it needs them.

/** @typedef {Record<string, (() => void) | undefined>} Actions */

/** @param {Viewer} view */
function listenToKeys(view) {
  document.addEventListener("keydown", (event) => {
    const act = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionsFor(view, event)[event.key];
    if (!act) return;
    event.preventDefault();
    act();
    view.update();
  });
  // A button that kept the focus after a click would take the next Space for itself.
  document.addEventListener("click", ({ detail }) => {
    if (detail > 0 && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  });
}

/**
 * @param {Viewer} view
 * @param {KeyboardEvent} event
 * @returns {Actions}
 */
function actionsFor(view, event) {
  /** @type {(selector: string) => boolean} */
  const isOn = (selector) => event.target instanceof Element && event.target.matches(selector);
  if (isOn("textarea, select, input:not([type=range], [type=radio], [type=checkbox])")) return {};
  return {
    ",": () => view.pauseAt(view.stop - 1),
    ".": () => view.pauseAt(view.stop + 1),
    "+": () => view.zoom(2),
    "=": () => view.zoom(2),
    "-": () => view.zoom(0.5),
    0: () => view.map.fit(),
    Escape: () => view.hold(null),
    ...(!isOn("button, summary, [type=checkbox]") && { " ": () => view.togglePlay() }),
    ...(isOn("body, #map") && cursorActions(view, event)),
  };
}

/**
 * @param {Viewer} view
 * @param {KeyboardEvent} event
 * @returns {Actions}
 */
function cursorActions(view, event) {
  const stride = event.shiftKey ? Math.max(5, Math.round(40 / view.map.scale)) : 1;
  return {
    ArrowLeft: () => moveCursor(view, -stride, 0),
    ArrowRight: () => moveCursor(view, stride, 0),
    ArrowUp: () => moveCursor(view, 0, -stride),
    ArrowDown: () => moveCursor(view, 0, stride),
    Enter: () => {
      const { chosen, run, tool } = view;
      const cell = chosen && run.toCell(pointOf(run, chosen));
      if (cell && tool?.down(cell, event)) tool.up(cell);
      else view.hold(chosen);
    },
  };
}

/**
 * The first press puts the cursor in the middle of the view.
 * @param {Viewer} view
 * @param {number} across
 * @param {number} down
 */
function moveCursor(view, across, down) {
  const { run, map, chosen } = view;
  const [x, y] = chosen ? pointOf(run, chosen) : map.centre;
  /** @type {(at: number, by: number, blocks: number) => number} */
  const moved = (at, by, blocks) => Math.max(0, Math.min(blocks - 1, chosen ? at + by : at));
  const block = run.blockAt([moved(x, across, run.facts.cols), moved(y, down, run.facts.rows)]);
  view.hold(null);
  view.point({ block, place: run.places.byBlock.get(block) });
  map.reveal(run.centre(block));
}
