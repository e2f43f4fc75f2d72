// Ties the map, the chart and the controls to one moment and one chosen block.

class Viewer {
  /** @param {Run} run */
  constructor(run) {
    const { facts } = run;
    this.run = run;
    this.map = new MapView(run, byId("map", HTMLCanvasElement), byId("overlay", HTMLCanvasElement));
    this.chart = new Chart(facts, byId("chart", HTMLCanvasElement));
    this.slider = byId("slider", HTMLInputElement);
    this.byArrival = byId("by-arrival", HTMLInputElement);
    this.last = facts.stops.length - 1;
    this.stop = facts.opening ?? (facts.bar.span > 0 ? this.last : 0);
    /** The block under the pointer or the keyboard's cursor, or -1. */
    this.chosen = -1;
    /** The timer of a play in progress, or 0. */
    this.timer = 0;
    this.isDrawDue = false;
    /** The end of a run has one phase throughout, so it is shown by arrival until time is moved. */
    this.isOverview = facts.opening === null && facts.bar.span > 0;

    this.slider.max = String(this.last);
    this.byArrival.checked = this.isOverview;
    byId("colouring", HTMLElement).hidden = facts.phases.slice(1).every((phase) => phase.byArrival);
    const longest = Math.max(...facts.stops.map((stop) => stop.clock.length));
    byId("clock", HTMLElement).style.width = `${longest}ch`;
    showLegend(facts, this.isOverview);
    showRoute(run, []);
    this.listen();
    this.update();
  }

  listen() {
    const { map, chart } = this;
    /** @type {(id: string, type: string, act: () => void) => void} */
    const on = (id, type, act) =>
      byId(id, HTMLElement).addEventListener(type, () => {
        act();
        this.update();
      });
    on("play", "click", () => this.togglePlay());
    on("slider", "input", () => this.pauseAt(this.slider.valueAsNumber));
    on("zoom-in", "click", () => map.zoom(2));
    on("zoom-out", "click", () => map.zoom(0.5));
    on("zoom-fit", "click", () => map.fit());
    on("colouring", "change", () => this.colourBy(this.byArrival.checked));
    chart.canvas.addEventListener("click", (event) => {
      this.pauseAt(chart.stopAt(event.offsetX));
      this.update();
    });
    map.canvas.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.press(event)) return;
      event.preventDefault();
      this.update();
    });
    listenToGestures(map, {
      moved: () => this.update(),
      point: (block) => {
        if (block >= 0) this.chosen = block;
        this.update();
      },
      click: (block) => {
        this.trace(block);
        this.update();
      },
    });
    new ResizeObserver(() => {
      map.fit();
      this.update();
    }).observe(map.canvas);
  }

  /**
   * Acts on a key pressed on the map, and says whether it had a meaning.
   * @param {KeyboardEvent} event
   */
  press({ key, shiftKey }) {
    const stride = shiftKey ? Math.max(5, Math.round(40 / this.map.scale)) : 1;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => this.moveCursor(-stride, 0),
      ArrowRight: () => this.moveCursor(stride, 0),
      ArrowUp: () => this.moveCursor(0, -stride),
      ArrowDown: () => this.moveCursor(0, stride),
      Enter: () => this.trace(this.chosen),
      Escape: () => this.trace(-1),
      " ": () => this.togglePlay(),
      ",": () => this.pauseAt(this.stop - 1),
      ".": () => this.pauseAt(this.stop + 1),
      "+": () => this.map.zoom(2),
      "=": () => this.map.zoom(2),
      "-": () => this.map.zoom(0.5),
      0: () => this.map.fit(),
    };
    actions[key]?.();
    return key in actions;
  }

  /**
   * The first press puts the cursor in the middle of the view.
   * @param {number} across
   * @param {number} down
   */
  moveCursor(across, down) {
    const { run, map } = this;
    const isPlaced = this.chosen >= 0;
    const [x, y] = isPlaced ? run.centre(this.chosen) : map.toPoint(map.middle);
    /** @type {(at: number, by: number, blocks: number) => number} */
    const moved = (at, by, blocks) => Math.max(0, Math.min(blocks - 1, isPlaced ? at + by : at));
    this.chosen = run.blockAt([moved(x, across, run.facts.cols), moved(y, down, run.facts.rows)]);
    map.reveal(this.chosen);
  }

  /** @param {number} block Or -1 to clear the route. */
  trace(block) {
    const hasRoute = block >= 0 && this.run.facts.hasRoutes && this.run.isReached(block);
    if (block >= 0) this.chosen = block;
    this.map.trace(hasRoute ? this.run.routeFrom(block) : []);
    showRoute(this.run, this.map.route);
  }

  /** @param {boolean} byArrival */
  colourBy(byArrival) {
    this.isOverview = false;
    byId(byArrival ? "by-arrival" : "by-phase", HTMLInputElement).checked = true;
    showLegend(this.run.facts, byArrival);
  }

  /** @param {number} stop */
  pauseAt(stop) {
    clearInterval(this.timer);
    this.timer = 0;
    this.stop = Math.max(0, Math.min(this.last, stop));
    if (this.isOverview) this.colourBy(false);
  }

  /** A run plays in about ten seconds, unless it has very few stops. */
  togglePlay() {
    if (this.timer) return this.pauseAt(this.stop);
    this.pauseAt(this.stop === this.last ? 0 : this.stop);
    const advance = () => {
      if (++this.stop >= this.last) this.pauseAt(this.last);
      this.update();
    };
    this.timer = setInterval(advance, Math.min(700, 10_000 / (this.last + 1)));
  }

  /** Brings the text up to date at once, and the drawings at the next frame. */
  update() {
    const { facts } = this.run;
    const { clock, time } = facts.stops[this.stop];
    this.slider.valueAsNumber = this.stop;
    this.slider.setAttribute("aria-valuetext", clock);
    Object.assign(byId("clock", HTMLElement), { textContent: clock, title: time });
    byId("play", HTMLElement).textContent = this.timer ? "Pause" : "Play";
    showCounts(facts, this.stop);
    showReadout(this.run, this.chosen, this.stop);
    if (this.isDrawDue) return;
    this.isDrawDue = true;
    requestAnimationFrame(() => {
      this.isDrawDue = false;
      this.map.draw(this.stop, this.byArrival.checked, this.chosen);
      this.chart.draw(this.stop);
      document.body.dataset.drawn = String(this.stop);
    });
  }
}

/** The viewer, once the data is unpacked. */
const viewer = Run.load(byId("data", HTMLScriptElement).text).then((run) => {
  document.title = byId("title", HTMLElement).textContent = run.facts.title;
  byId("notes", HTMLElement).textContent = run.facts.notes.join(" · ");
  return new Viewer(run);
});
viewer.catch((error) => {
  byId("notes", HTMLElement).textContent = `This page could not be opened: ${error}`;
  console.error(error);
});
