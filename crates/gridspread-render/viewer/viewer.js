// What the reader is looking at: a run, a time, a colouring and a choice. It ties the rest together.

class Viewer {
  /** @type {Tool | null} */
  #tool = null;

  /** @param {Run} run */
  constructor(run) {
    const { opening, answer, bar, moves } = run.facts;
    document.body.classList.add("open");
    this.run = run;
    /** @type {Run | null} The run from which changes are counted. */
    this.base = null;
    /** Until time is moved, the map shows the whole run. An escape is rather followed from its start. */
    this.isOverview = opening === null && bar.span > 0 && !moves;
    this.stop = opening ?? (this.isOverview ? answer : 0);
    /** @type {Colouring} */
    this.colouring = this.isOverview ? [...this.colourings.keys()][0] : "phase";
    /** @type {Choice | null} What the pointer or the keyboard's cursor is on. */
    this.pointed = null;
    /** @type {Choice | null} What was clicked. */
    this.held = null;
    this.trace = traceOf(run, null);
    /** @type {((context: CanvasRenderingContext2D) => void)[]} Drawn over the map at each frame. */
    this.layers = [];
    /** The timer of a play in progress, or 0. */
    this.timer = 0;
    /** @type {Promise<void> | null} */
    this.frame = null;

    this.map = new Camera(run, byId("map", HTMLCanvasElement));
    this.painter = new Painter(this.map);
    this.chart = new Chart(run.facts);
    this.list = new PlaceList((place) => this.visit(place));
    listenToControls(this);
    listenToKeys(this);
    new Gestures(this);
    this.showRun();
  }

  /** The time shown. */
  get time() {
    return this.run.facts.stops[this.stop].time;
  }

  /** The stop at which the map is drawn. */
  get mapStop() {
    return this.isOverview ? this.run.last : this.stop;
  }

  /** What the readout is about. */
  get chosen() {
    return this.held ?? this.pointed;
  }

  get colourings() {
    return colouringsOf(this.run.facts, this.base !== null);
  }

  get tool() {
    return this.#tool;
  }

  set tool(tool) {
    this.#tool = tool;
    this.update();
  }

  /**
   * Shows another run at the same zoom, time and choice, and resolves once it is drawn.
   * @param {Run} run
   */
  replace(run) {
    const { run: before, time } = this;
    const stop = run.facts.stops.findLastIndex((other) => Number(other.time) <= Number(time));
    this.stop = this.isOverview ? run.facts.answer : this.stop === before.last ? run.last : Math.max(0, stop);
    this.run = run;
    this.map.replace(run);
    this.painter.replace();
    this.chart = new Chart(run.facts);
    this.pointed = carriedOver(this.pointed, before, run);
    this.held = carriedOver(this.held, before, run);
    this.trace = traceOf(run, this.held);
    return this.showRun();
  }

  /**
   * Shows how the figures, and on request the map, differ from those of another run.
   * @param {Run | null} base
   */
  compare(base) {
    this.base = base;
    return this.showColouring();
  }

  /** @param {Colouring} colouring */
  colourBy(colouring) {
    if (colouring === "phase") this.isOverview = false;
    this.colouring = colouring;
    return this.showColouring();
  }

  /** @param {Choice | null} choice */
  point(choice) {
    this.pointed = choice;
    if (!this.held) this.update();
  }

  /** @param {Choice | null} choice */
  hold(choice) {
    this.held = choice;
    this.trace = traceOf(this.run, choice);
    this.update();
  }

  /**
   * Chooses a place, and brings it and its figures into view.
   * @param {Place} place
   */
  visit(place) {
    this.map.reveal(place.at);
    this.hold({ block: place.block, place });
    for (const id of ["pick", "frame"]) byId(id, HTMLElement).scrollIntoView({ block: "nearest" });
  }

  /**
   * Zooms on what is chosen, or else on the middle.
   * @param {number} factor
   */
  zoom(factor) {
    if (this.chosen) this.map.centreOn(pointOf(this.run, this.chosen));
    this.map.zoom(factor);
  }

  /** @param {number} stop */
  pauseAt(stop) {
    clearInterval(this.timer);
    this.timer = 0;
    this.stop = Math.max(0, Math.min(this.run.last, stop));
    if (this.isOverview && this.colouring === "arrival" && this.colourings.has("phase")) this.colourBy("phase");
    this.isOverview = false;
    this.update();
  }

  /** A run plays in about ten seconds, unless it has very few stops. */
  togglePlay() {
    if (this.timer) return this.pauseAt(this.stop);
    this.pauseAt(this.mapStop === this.run.last ? 0 : this.stop);
    const advance = () => {
      if (++this.stop >= this.run.last) this.pauseAt(this.run.last);
      this.update();
    };
    this.timer = setInterval(advance, Math.min(700, 10_000 / (this.run.last + 1)));
  }

  /** Shows all that depends on the run, and not on the time. */
  showRun() {
    showHeading(this.run.facts);
    listMoves(this.run.facts, (stop) => this.pauseAt(stop));
    this.list.show(this.run.places.groups);
    return this.showColouring();
  }

  showColouring() {
    const { colourings } = this;
    if (!colourings.has(this.colouring)) [this.colouring] = colourings.keys();
    showColourings(colourings, this.colouring);
    showLegend(this.run, this.colouring);
    return this.update();
  }

  /** Brings the page up to date at the next frame, and resolves then. */
  update() {
    showControls(this);
    return (this.frame ??= new Promise((resolve) =>
      requestAnimationFrame(() => {
        this.frame = null;
        resolve();
        this.draw();
      }),
    ));
  }

  draw() {
    const { run, stop, map } = this;
    showAnswer(this);
    showReadout(this);
    showMove(run.facts, stop);
    showCounts(run.facts, stop);
    ["lead", "pick"].forEach(holdHeight);
    map.measure();
    showDigitsKey(map);
    this.painter.draw(this);
    this.chart.draw(stop);
    document.body.dataset.drawn = String(stop);
  }
}
