// What the reader has chosen on the map, and the route that goes with it.

/** @typedef {{block: number, place?: Place}} Choice A block, or a place and its block. */
/** @typedef {{blocks: number[], lines: Point[][], text: string[]}} Trace */

/** The most routes of one place that are put in words. */
const MOST_TOLD = 6;

/**
 * @param {Run} run
 * @param {Choice} choice
 */
function pointOf(run, { block, place }) {
  return place?.at ?? run.centre(block);
}

/**
 * The same choice in another run, if it is there.
 * @param {Choice | null} choice
 * @param {Run} from
 * @param {Run} to
 * @returns {Choice | null}
 */
function carriedOver(choice, from, to) {
  if (!choice) return null;
  const place = choice.place && to.places.match(choice.place);
  const block = place?.block ?? to.blockAt(to.toPoint(from.toCell(pointOf(from, choice))));
  return place || block >= 0 ? { block, place } : null;
}

/**
 * The command's own routes for a place that has some, and otherwise the way from block to block.
 * @param {Run} run
 * @param {Choice | null} choice
 * @returns {Trace}
 */
function traceOf(run, choice) {
  const journeys = choice?.place ? run.places.journeysOf(choice.place) : [];
  if (journeys.length > 0) {
    const text = journeys
      .slice(0, MOST_TOLD)
      .map(({ places: [from, to], cost }) => `Route from ${from.title} to ${to.title}: ${cost}.`);
    if (journeys.length > MOST_TOLD) text.push(`And ${formatted(journeys.length - MOST_TOLD)} more.`);
    return { blocks: [], lines: journeys.flatMap(({ lines }) => lines), text };
  }
  const none = { blocks: [], lines: [], text: [] };
  if (!choice || choice.block < 0 || !run.facts.hasRoutes || choice.place?.group.mark === "outline") return none;
  if (!run.isReached(choice.block)) return choice.place ? none : { ...none, text: [whyNoRoute(run, choice.block)] };
  const blocks = run.routeFrom(choice.block);
  if (!run.facts.toward) blocks.reverse();
  return { blocks, lines: linesThrough(run, blocks), text: blocks.length > 1 ? [routeText(run, blocks)] : [] };
}

/**
 * @param {Run} run
 * @param {number} block
 */
function whyNoRoute(run, block) {
  const [closure, { until }] = [run.closure(block), run.facts];
  if (closure) return `No route leads here: ${closure}.`;
  return until ? `No route leads here within ${until}.` : "No route leads here.";
}

/**
 * @param {Run} run
 * @param {number[]} blocks
 */
function routeText(run, blocks) {
  const [from, to] = [blocks[0], blocks[blocks.length - 1]].map((block) => {
    const place = run.places.byBlock.get(block);
    return place?.name ? place.title : `(${run.position(block)})`;
  });
  if (run.isReduced) return `Route from ${from} to ${to}, approximate on this reduced grid.`;
  return `Route from ${from} to ${to}: ${amount(formatted(blocks.length - 1), "steps")}.`;
}

/**
 * Lines through the blocks' centres, broken where they cross the seam of a map that wraps.
 * @param {Run} run
 * @param {number[]} blocks
 */
function linesThrough(run, blocks) {
  // A blast's route leaps from bomb to bomb, but only a map of the world has a seam.
  const widest = run.facts.coordinates.lonlat && !run.facts.wholeClock ? Math.max(2, run.facts.cols / 2) : Infinity;
  /** @type {Point[][]} */
  const lines = [];
  let before = NaN;
  for (const point of blocks.map((block) => run.centre(block))) {
    if (!(Math.abs(point[0] - before) <= widest)) lines.push([]);
    lines[lines.length - 1].push(point);
    before = point[0];
  }
  return lines;
}
