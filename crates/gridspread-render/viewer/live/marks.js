// What the editor draws over the map: its lines, its handles, the wind, and a gesture in progress.

/** @type {(cell: Cell) => Cell} */
const middleOf = ([row, col]) => [row + 0.5, col + 0.5];

/**
 * A line with an edge of the opposite shade, so that it shows on any ground.
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} points In pixels.
 * @param {string} colour
 * @param {number} width
 */
function drawEdged(context, points, colour, width) {
  context.lineCap = context.lineJoin = "round";
  context.beginPath();
  for (const point of [points[0], ...points]) context.lineTo(...point);
  for (const [style, lineWidth] of [
    [colour === INK ? PAPER : INK, width + 2],
    [colour, width],
  ]) {
    Object.assign(context, { strokeStyle: style, lineWidth }).stroke();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} map
 * @param {{cells: Cell[], is_road: boolean}} stroke
 */
function drawStroke(context, map, { cells, is_road }) {
  const points = cells.map((cell) => map.cellToPixels(middleOf(cell)));
  drawEdged(context, points, is_road ? PAPER : INK, 3);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} at In pixels.
 */
function drawHandle(context, [x, y]) {
  const turns = Array.from({ length: 25 }, (_, step) => (step * Math.PI) / 12);
  drawEdged(
    context,
    turns.map((turn) => [x + 15 * Math.cos(turn), y + 15 * Math.sin(turn)]),
    PAPER,
    2,
  );
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} map
 * @param {Cell[]} cells
 */
function drawCells(context, map, cells) {
  context.fillStyle = `${INK}66`;
  for (const cell of cells) {
    const [[left, top], [right, bottom]] = [cell, [cell[0] + 1, cell[1] + 1]].map(([row, col]) =>
      map.cellToPixels([row, col]),
    );
    context.fillRect(left, top, right - left, bottom - top);
  }
}

/**
 * Frames the cells that a culture began with, which are the only ones that can be emptied.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} map
 */
function drawFirstCells(context, map) {
  const { run, side } = map;
  if (Math.min(...map.cellSide) < 6) return;
  Object.assign(context, { strokeStyle: PAPER, lineWidth: 2 });
  for (let block = 0; block < run.blocks; block++) {
    if (!run.isReached(block) || run.arrival[block] > 0) continue;
    const [x, y] = map.toPixels(run.centre(block));
    context.strokeRect(x - side[0] / 2, y - side[1] / 2, ...side);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} tail In pixels.
 * @param {Point} tip
 */
function drawArrow(context, tail, tip) {
  const back = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]);
  /** @type {(turn: number) => Point} */
  const barb = (turn) => [tip[0] + 12 * Math.cos(back + turn), tip[1] + 12 * Math.sin(back + turn)];
  drawEdged(context, [tail, tip, barb(0.5), tip, barb(-0.5)], PAPER, 3);
}

/**
 * An arrow in the map's top left corner that flies with the wind.
 * @param {CanvasRenderingContext2D} context
 * @param {number} from The bearing that it blows from.
 */
function drawWind(context, from) {
  const [across, down] = [20 * Math.sin((from * Math.PI) / 180), -20 * Math.cos((from * Math.PI) / 180)];
  drawArrow(context, [36 + across, 36 + down], [36 - across, 36 - down]);
}
