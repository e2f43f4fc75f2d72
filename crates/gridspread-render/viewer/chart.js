// The count of each phase over time, in a lane each, because a front is tiny beside all behind it.

/** The room around the plot, in pixels. */
const CHART_MARGIN = { left: 48, right: 6, top: 8, bottom: 20 };

class Chart {
  /** @param {Facts} facts */
  constructor(facts) {
    this.facts = facts;
    this.canvas = byId("chart", HTMLCanvasElement);
    this.width = this.height = 0;
    // Phase 0 is what the others leave, and an unbounded plane has no count of it.
    this.lanes = facts.phases.slice(1).map(({ colour }, index) => {
      const counts = facts.stops.map((stop) => Number(stop.counts[index + 1].replaceAll(",", "")));
      const most = Math.max(1, ...counts);
      return { colour, most, shares: counts.map((count) => count / most) };
    });
    this.span = facts.stops[facts.stops.length - 1].elapsed;
  }

  /** @param {number} stop */
  xOf(stop) {
    const width = this.width - CHART_MARGIN.left - CHART_MARGIN.right;
    return CHART_MARGIN.left + width * (this.span > 0 ? this.facts.stops[stop].elapsed / this.span : 0.5);
  }

  /**
   * @param {number} lane
   * @param {number} share Of the lane's height.
   */
  yOf(lane, share) {
    const height = (this.height - CHART_MARGIN.bottom) / this.lanes.length;
    return (lane + 1) * height - share * (height - CHART_MARGIN.top);
  }

  /** @param {number} x */
  stopAt(x) {
    const distances = this.facts.stops.map((_, stop) => Math.abs(this.xOf(stop) - x));
    return distances.indexOf(Math.min(...distances));
  }

  /** @param {number} stop */
  draw(stop) {
    const context = cleared(this.canvas);
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    this.drawAxes(context);
    this.lanes.forEach(({ colour, shares }, lane) => {
      Object.assign(context, { strokeStyle: css(colour), fillStyle: css(colour), lineWidth: 1.5 });
      context.beginPath();
      shares.forEach((share, at) => context.lineTo(this.xOf(at), this.yOf(lane, share)));
      context.stroke();
      for (const at of [shares.length - 1, 0]) context.lineTo(this.xOf(at), this.yOf(lane, 0));
      Object.assign(context, { globalAlpha: 0.35 }).fill();
      outline(context, "disc", [this.xOf(stop), this.yOf(lane, shares[stop])], 3.5);
      Object.assign(context, { globalAlpha: 1 }).fill();
    });
    context.fillStyle = INK;
    context.fillRect(this.xOf(stop) - 0.5, 0, 1, this.height - CHART_MARGIN.bottom);
  }

  /** @param {CanvasRenderingContext2D} context */
  drawAxes(context) {
    const { stops, words } = this.facts;
    const [left, right] = [CHART_MARGIN.left, this.width - CHART_MARGIN.right];
    /** @type {(number: number) => string} */
    const brief = (number) =>
      number.toLocaleString("en", {
        notation: number >= 1e9 ? "scientific" : number >= 1e4 ? "compact" : "standard",
        maximumSignificantDigits: number >= 1e9 ? 2 : number >= 1e4 ? 3 : 4,
      });
    Object.assign(context, { font: `12px ${TYPEFACE}`, textAlign: "right" });
    this.lanes.forEach(({ most }, lane) => {
      Object.assign(context, { fillStyle: RULE }).fillRect(left, this.yOf(lane, 0), right - left, 1);
      Object.assign(context, { fillStyle: FAINT_INK }).fillText(brief(most), left - 6, this.yOf(lane, 1) + 3);
      context.fillText("0", left - 6, this.yOf(lane, 0) - 3);
    });
    const start = Number(stops[0].time);
    const y = this.height - 7;
    context.fillText(`${start === 0 ? "" : "+"}${amount(brief(this.span), words.unit)}`, right, y);
    Object.assign(context, { textAlign: "left" }).fillText(brief(start), left, y);
  }
}

/**
 * The counts under the chart. Phase 0 has none, since the cells in it include the barriers.
 * @param {Facts} facts
 * @param {number} stop
 */
function showCounts({ phases, stops }, stop) {
  const rows = phases.map(({ name, colour }, phase) =>
    element("div", element("dt", signOf({ shape: "square", colour }), name), element("dd", stops[stop].counts[phase])),
  );
  fill("counts", rows.slice(1));
}
