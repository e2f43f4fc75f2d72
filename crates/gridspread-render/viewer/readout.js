// The figures of the chosen place or cell.

/** @typedef {[string, string | null | undefined]} Row A name, and its text if it applies. */

/**
 * @param {Run} run
 * @param {number} block
 */
function arrivalText(run, block) {
  const { words, until, classes } = run.facts;
  if (classes?.replacesTime && run.class[block] > 0) return run.className(block);
  if (run.isReached(block)) return amount(formatted(run.arrival[block]), words.unit);
  return until && !run.closure(block) ? `beyond ${until}` : "never";
}

/**
 * @param {Run} run
 * @param {number} block
 * @param {number} stop
 * @returns {Row[]}
 */
function blockRows(run, block, stop) {
  const { words, phases, causeNames, classes } = run.facts;
  const [value, cause, phase] = [run.value[block], run.causeAt(block, stop), run.phaseAt(block, stop)];
  // Where a cell is only ever reached or not, its time says all that its phase would.
  const phaseName = phases.slice(1).every(({ byArrival }) => byArrival) ? null : phases[phase].name;
  return [
    [words.quantity.toLowerCase(), arrivalText(run, block)],
    [words.cause, cause === 0n ? null : causeNames[Number(cause) - 1] || String(cause)],
    ["state", (phase === 0 && run.closure(block)) || phaseName],
    ["holds", run.pieceAt(block, stop)?.name],
    [classes?.name ?? "", classes?.replacesTime ? null : run.className(block)],
    [words.value, Number.isNaN(value) ? null : formatted(value)],
  ];
}

/**
 * A place's own figures, and those of its cell where the page has that very cell.
 * @param {Run} run
 * @param {Place} place
 * @param {number} stop
 * @returns {Row[]}
 */
function placeRows(run, { facts, block, outline, group }, stop) {
  /** @type {Row[]} */
  const own = facts.map(({ name, text }) => [name, text]);
  if (run.isReduced || outline || block < 0) return own;
  const isNew = (/** @type {Row} */ [name]) => name !== group.kind && !facts.some((fact) => fact.name === name);
  return [...own, ...blockRows(run, block, stop).filter(isNew)];
}

/**
 * @param {Run} run
 * @param {Choice} choice
 * @param {number} stop
 * @returns {Row[]}
 */
function rowsOf(run, { block, place }, stop) {
  const rows = place ? placeRows(run, place, stop) : blockRows(run, block, stop);
  if (place?.group.mark === "outline") return rows;
  const cell = place?.cell ?? run.position(block);
  return [...rows, ["row, column", cell], ["x, y", xyOf(run.facts, cell)], ["lon, lat", lonlatOf(run.facts, cell)]];
}

/** @param {Viewer} view */
function showReadout({ run, chosen, held, stop, trace }) {
  const rows = chosen ? rowsOf(run, chosen, stop) : [];
  const place = chosen?.place;
  const kind = place?.name ? [" ", element("small", place.group.kind)] : [];
  fill("chosen", [place?.title ?? (chosen ? "Cell" : "Places and cells"), ...kind]);
  fill("readout", rows.flatMap(([name, text]) => (text ? [element("div", element("dt", name), element("dd", text))] : [])));
  fill("route", trace.text.map((text) => element("p", text)));
  byId("hint", HTMLElement).hidden = chosen !== null;
  byId("release", HTMLElement).hidden = held === null;
}
