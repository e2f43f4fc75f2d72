// The buttons, the slider and the other controls around the map.

/** @param {Viewer} view */
function listenToControls(view) {
  /** @type {(id: string, type: string, act: (event: Event) => void) => void} */
  const on = (id, type, act) =>
    byId(id, HTMLElement).addEventListener(type, (event) => {
      act(event);
      view.update();
    });
  on("play", "click", () => view.togglePlay());
  on("back", "click", () => view.pauseAt(view.stop - 1));
  on("forward", "click", () => view.pauseAt(view.stop + 1));
  on("slider", "input", () => view.pauseAt(byId("slider", HTMLInputElement).valueAsNumber));
  on("chart", "click", (event) => view.pauseAt(view.chart.stopAt(/** @type {MouseEvent} */ (event).offsetX)));
  on("zoom-in", "click", () => view.zoom(2));
  on("zoom-out", "click", () => view.zoom(0.5));
  on("zoom-fit", "click", () => view.map.fit());
  on("release", "click", () => view.hold(null));
  on("colourings", "change", ({ target }) => {
    if (target instanceof HTMLInputElement) view.colourBy(/** @type {Colouring} */ (target.value));
  });
  new ResizeObserver(() => view.update()).observe(view.map.canvas);
  byId("warnings", HTMLDetailsElement).open = matchMedia("(min-width: 761px) and (min-height: 600px)").matches;
}

/** @param {Viewer} view */
function showControls({ run, stop, timer, map, tool }) {
  const slider = Object.assign(byId("slider", HTMLInputElement), { max: String(run.last), valueAsNumber: stop });
  slider.setAttribute("aria-valuetext", run.facts.stops[stop].clock);
  fill("play", [timer ? "Pause" : "Play"]);
  // A map that is all in view has nowhere to pan to, so a swipe on it scrolls the page.
  map.canvas.style.touchAction = map.isFitted && !tool ? "pan-y" : "none";
}
