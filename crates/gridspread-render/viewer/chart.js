// The count of each phase over time, as a line a phase.

/** The room around the plot, in pixels. */
const CHART_MARGIN = { left: 48, right: 6, top: 8, bottom: 20 };

class Chart {
  /**
   * @param {Facts} facts
   * @param {HTMLCanvasElement} canvas
   */
  constructor(facts, canvas) {
    this.facts = facts;
    this.canvas = canvas;
    // Phase 0 is what the others leave, and on a large map it would flatten them.
    this.lines = facts.phases.slice(1).map(({ colour }, index) => ({
      colour,
      counts: facts.stops.map((stop) => Number(stop.counts[index + 1].replaceAll(",", ""))),
    }));
    this.most = Math.max(1, ...this.lines.flatMap((line) => line.counts));
    this.span = facts.stops[facts.stops.length - 1].elapsed;
  }

  /** @param {number} stop */
  xOf(stop) {
    const width = this.canvas.clientWidth - CHART_MARGIN.left - CHART_MARGIN.right;
    return CHART_MARGIN.left + width * (this.span > 0 ? this.facts.stops[stop].elapsed / this.span : 0.5);
  }

  /** @param {number} count */
  yOf(count) {
    const height = this.canvas.clientHeight - CHART_MARGIN.top - CHART_MARGIN.bottom;
    return CHART_MARGIN.top + height * (1 - count / this.most);
  }

  /** @param {number} x */
  stopAt(x) {
    const distances = this.facts.stops.map((_, stop) => Math.abs(this.xOf(stop) - x));
    return distances.indexOf(Math.min(...distances));
  }

  /** @param {number} stop */
  draw(stop) {
    const context = cleared(this.canvas);
    this.drawAxes(context);
    context.fillStyle = INK;
    context.fillRect(this.xOf(stop) - 0.5, CHART_MARGIN.top, 1, this.yOf(0) - CHART_MARGIN.top);
    for (const { colour, counts } of this.lines) {
      Object.assign(context, { strokeStyle: css(colour), fillStyle: css(colour), lineWidth: 2 });
      context.beginPath();
      counts.forEach((count, at) => context.lineTo(this.xOf(at), this.yOf(count)));
      context.stroke();
      outline(context, "disc", [this.xOf(stop), this.yOf(counts[stop])], 3.5);
      context.fill();
    }
  }

  /** @param {CanvasRenderingContext2D} context */
  drawAxes(context) {
    const { stops, words } = this.facts;
    const [left, right] = [CHART_MARGIN.left, this.canvas.clientWidth - CHART_MARGIN.right];
    /** @type {(number: number) => string} */
    const brief = (number) =>
      number.toLocaleString("en", {
        notation: number >= 1e9 ? "scientific" : number >= 1e4 ? "compact" : "standard",
        maximumSignificantDigits: number >= 1e9 ? 2 : number >= 1e4 ? 3 : 4,
      });
    Object.assign(context, { font: "12px system-ui, sans-serif", textAlign: "right" });
    for (const count of [0, this.most]) {
      Object.assign(context, { fillStyle: "#c8ccd2" }).fillRect(left, this.yOf(count), right - left, 1);
      Object.assign(context, { fillStyle: "#5c636e" }).fillText(brief(count), left - 6, this.yOf(count));
    }
    const start = Number(stops[0].time);
    const y = this.yOf(0) + 13;
    context.fillText(`${start === 0 ? "" : "+"}${brief(this.span)} ${words.unit}`, right, y);
    Object.assign(context, { textAlign: "left" }).fillText(brief(start), left, y);
  }
}
