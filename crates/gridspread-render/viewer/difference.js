// How a run differs from an earlier one: in each block's arrival, and in the answer's figures.

/** @type {Record<"lost" | "later" | "earlier" | "gained" | "same", Sign>} */
const CHANGES = {
  gained: { name: "newly reached", shape: "square", colour: [8, 48, 107], letter: null },
  earlier: { name: "earlier", shape: "square", colour: [43, 131, 196], letter: null },
  same: { name: "the same", shape: "square", colour: [250, 250, 250], letter: null },
  later: { name: "later", shape: "square", colour: [236, 124, 24], letter: null },
  lost: { name: "no longer reached", shape: "square", colour: [127, 39, 4], letter: null },
};

/**
 * Each block's arrival less that of the same place in `base`. A block that is not reached arrives
 * at infinity, so one that is reached in neither has NaN.
 * @param {Run} run
 * @param {Run} base
 */
function delays(run, base) {
  const { rows, cols } = run.facts;
  /** @type {(x: number, y: number) => Point} */
  const inBase = (x, y) => base.toPoint(run.toCell([x + 0.5, y + 0.5]));
  const baseCols = Int32Array.from({ length: cols }, (_, x) => base.blockAt([inBase(x, 0)[0], 0]));
  /** @type {(of: Run, block: number) => number} */
  const arrival = (of, block) => (block >= 0 && of.isReached(block) ? Number(of.arrival[block]) : Infinity);
  const all = new Float64Array(run.blocks);
  for (let y = 0, block = 0; y < rows; y++) {
    const first = base.blockAt([0, inBase(0, y)[1]]);
    for (let x = 0; x < cols; x++, block++) {
      all[block] = arrival(run, block) - arrival(base, first < 0 || baseCols[x] < 0 ? -1 : first + baseCols[x]);
    }
  }
  return all;
}

/**
 * Paints each block that either run reaches by its change, the stronger the greater that is.
 * @param {Int32Array} pixels
 * @param {Run} run
 * @param {Run} base
 */
function paintChanges(pixels, run, base) {
  const all = delays(run, base);
  let greatest = 0;
  for (const delay of all) if (Number.isFinite(delay)) greatest = Math.max(greatest, Math.abs(delay));
  const [earlier, later] = [CHANGES.earlier, CHANGES.later].map(({ colour }) =>
    Int32Array.from({ length: 256 }, (_, step) => pixelOf(mixed(CHANGES.same.colour, colour, 0.2 + step / 319))),
  );
  const [gained, same, lost] = [CHANGES.gained, CHANGES.same, CHANGES.lost].map(({ colour }) => pixelOf(colour));
  for (let block = 0; block < all.length; block++) {
    const delay = all[block];
    if (Number.isNaN(delay) || (delay === Infinity && run.closure(block))) continue;
    if (delay === 0) pixels[block] = same;
    else if (!Number.isFinite(delay)) pixels[block] = delay < 0 ? gained : lost;
    else pixels[block] = (delay < 0 ? earlier : later)[Math.round((255 * Math.abs(delay)) / greatest)];
  }
}

/**
 * The figures of `base` at the time of a stop of `run`, if it has them. Ends are compared with ends.
 * @param {Run} run
 * @param {number} stop
 * @param {Run} base
 */
function figuresBefore(run, stop, base) {
  const [{ time }, end] = [run.facts.stops[stop], base.facts.stops[base.last]];
  const isOver = (stop === run.last && run.facts.answer === stop) || Number(time) > Number(end.time);
  return (isOver ? end : base.facts.stops.find((other) => other.time === time))?.figures;
}

/**
 * "+2.5 ha": the difference between two figures as they are written.
 * @param {string} now
 * @param {string} before
 */
function changeText(now, before) {
  if (now === before) return "no change";
  // The number that a figure begins with, its decimals, and its unit if nothing else follows.
  const [one, other] = [now, before].map((text) => /^(-?\d[\d,]*(?:\.(\d+))?)(?:( \p{L}+)$| |$)/u.exec(text));
  if (!one || !other || one[1] === other[1]) return `was ${before}`;
  const [after, first] = [one, other].map((parts) => Number(parts[1].replaceAll(",", "")));
  const maximumFractionDigits = Math.max(one[2]?.length ?? 0, other[2]?.length ?? 0);
  const size = Math.abs(after - first).toLocaleString("en", { maximumFractionDigits });
  return `${after > first ? "+" : "−"}${size}${one[3] ?? ""}`;
}
