// What is drawn over the cells at each time: rules, digits and pieces, and the walker.

/**
 * Rules, pieces and digits, for the blocks in view.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} map
 * @param {Cells} cells
 * @param {number} stop
 */
function drawBoard(context, map, cells, stop) {
  const { rows, cols } = map.run.facts;
  const [left, top] = map.toPoint([0, 0]).map((at) => Math.max(0, Math.floor(at)));
  const [right, bottom] = map.toPoint(map.size).map((at, axis) => Math.min(at, [cols, rows][axis]));
  context.fillStyle = "rgb(255 255 255 / 55%)";
  for (let row = top; row < bottom; row++) context.fillRect(...map.toPixels([0, row]), cols * map.side[0], 1);
  for (let col = left; col < right; col++) context.fillRect(...map.toPixels([col, 0]), 1, rows * map.side[1]);
  context.font = `${Math.max(10, map.scale * 0.32)}px ${TYPEFACE}`;
  for (let row = top; row < bottom; row++) {
    for (let col = left; col < right; col++) drawContents(context, map, cells, row * cols + col, stop);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} map
 * @param {Cells} cells
 * @param {number} block
 * @param {number} stop
 */
function drawContents(context, map, cells, block, stop) {
  const { run, scale } = map;
  const centre = map.toPixels(run.centre(block));
  const piece = run.pieceAt(block, stop);
  const mostLetters = scale < 40 ? 2 : 4;
  if (piece) {
    outline(context, piece.shape, centre, scale * 0.3);
    Object.assign(context, { fillStyle: css(piece.colour) }).fill();
  }
  const place = piece ? run.places.pieces.get(block) : undefined;
  const texts = piece ? [place && String(place.number), piece.letter] : [digitsOf(run, block, stop)];
  context.fillStyle = inkOn(piece?.colour ?? cells.colour(block));
  context.fillText(texts.find((text) => text && text.length <= mostLetters) ?? "", ...centre);
  const [answer] = place?.group.writesAnswer && scale >= 36 ? place.facts : [];
  if (!answer) return;
  context.save();
  context.font = `${Math.max(10, scale * 0.17)}px ${TYPEFACE}`;
  writeEdged(context, `${answer.name} ${answer.text}`, [centre[0], centre[1] + 0.39 * scale]);
  context.restore();
}

/**
 * @param {Run} run
 * @param {number} block
 * @param {number} stop
 */
function digitsOf(run, block, stop) {
  const cause = () => (run.phaseAt(block, stop) ? Number(run.cause[block]) : NaN);
  const number = run.facts.writesCause ? cause() : run.value[block];
  return Number.isNaN(number) ? "" : String(Number(number.toPrecision(4)));
}

/**
 * A small figure of a person.
 * @param {CanvasRenderingContext2D} context
 * @param {Point} centre In pixels.
 * @param {number} radius
 * @param {string} colour
 */
function drawWalker(context, [x, y], radius, colour) {
  outline(context, "disc", [x, y], radius);
  strokeEdged(context, colour, 1);
  Object.assign(context, { fillStyle: colour }).fill();
  outline(context, "disc", [x, y - 0.3 * radius], 0.28 * radius);
  context.moveTo(x, y + 0.6 * radius);
  context.arc(x, y + 0.6 * radius, 0.52 * radius, Math.PI, 0);
  Object.assign(context, { fillStyle: PAPER }).fill();
}
