// Lines along the sides of blocks, between those reached by a level and those reached after it.

/** @typedef {{level: Level, path: Path2D, points: Point[]}} Isochrone */

/**
 * The line of each level, rising. A side that several levels share belongs to the first.
 * @param {Run} run
 */
function isochrones(run) {
  const { cols, levels, classes } = run.facts;
  /** @type {Isochrone[]} */
  const lines = levels.map((level) => ({ level, path: new Path2D(), points: [] }));
  if (levels.length === 0) return lines;
  const bands = new Int32Array(run.blocks).fill(-1);
  /** @type {(block: number, other: number, across: number, down: number) => void} */
  const part = (block, other, across, down) => {
    if (bands[other] < 0 || bands[other] === bands[block]) return;
    const { path, points } = lines[Math.min(bands[block], bands[other])];
    const [x, y] = [block % cols, Math.floor(block / cols)];
    path.moveTo(x, y);
    path.lineTo(x + across, y + down);
    points.push([x + across / 2, y + down / 2]);
  };
  for (let block = 0; block < run.blocks; block++) {
    // Open ground that is not reached is beyond every level, unless its class says why.
    const isReached = run.isReached(block);
    if (!isReached && (run.closure(block) || (classes?.comesFirst && run.class[block] > 0))) continue;
    let band = isReached ? 0 : levels.length;
    while (band < levels.length && levels[band].time < run.arrival[block]) band++;
    bands[block] = band;
    if (block % cols > 0) part(block, block - 1, 0, 1);
    if (block >= cols) part(block, block - cols, 1, 0);
  }
  return lines;
}

/**
 * Draws the lines dark on a light edge, so that they show on any colour.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} map
 * @param {Isochrone[]} lines
 */
function drawIsochrones(context, map, lines) {
  const all = new Path2D();
  const toPixels = new DOMMatrix([map.side[0], 0, 0, map.side[1], ...map.toPixels([0, 0])]);
  for (const { path } of lines) all.addPath(path, toPixels);
  Object.assign(context, { strokeStyle: "rgb(255 255 255 / 55%)", lineWidth: 3, lineCap: "square" }).stroke(all);
  Object.assign(context, { strokeStyle: INK, lineWidth: 1 }).stroke(all);
  context.lineCap = "butt";
}

/**
 * Writes a line's level on it, as near to the middle of the canvas as there is room.
 * @param {Labels} labels
 * @param {Camera} map
 * @param {Isochrone} line
 */
function labelIsochrone(labels, map, { level, points }) {
  const every = Math.ceil(points.length / 2000);
  const pixels = points.filter((_, index) => index % every === 0).map((point) => map.toPixels(point));
  const { middle } = map;
  pixels.sort((one, other) => distance(one, middle) - distance(other, middle));
  labels.writeOn(amount(level.name, map.isWide ? level.unit : ""), pixels);
}
