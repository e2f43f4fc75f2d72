// What a press on the map does with each tool. A tool begins a gesture, or leaves the press to pan.

/**
 * @typedef {object} Gesture
 * @property {(spot: Cell) => void} [move]
 * @property {(spot: Cell) => void} up
 * @property {(context: CanvasRenderingContext2D) => void} [draw]
 */
/** @typedef {(editor: Editor, spot: Cell) => Gesture | null} Begin */

/** The cells of one stroke, so that it fits in a request. */
const MOST_PAINTED = 30_000;

/** @type {(spot: Cell) => Cell} */
const cellUnder = ([row, col]) => [Math.floor(row), Math.floor(col)];
/** @type {(one: Cell, other: Cell) => boolean} */
const isSameCell = (one, other) => one[0] === other[0] && one[1] === other[1];

/**
 * Makes one edit where the press ends.
 * @param {(cell: Cell) => Edit} editAt
 * @returns {Begin}
 */
function tapping(editAt) {
  return (editor, spot) =>
    editor.isOnMap(spot) ? { up: (end) => editor.edit(editAt(editor.nearestCell(end))) } : null;
}

/**
 * Drags something from cell to cell, and solves on the way.
 * @param {Editor} editor
 * @param {Cell} from Its cell.
 * @param {Cell} grip Where it was taken hold of.
 * @param {(cell: Cell) => Edit} editAt
 * @returns {Gesture}
 */
function dragging(editor, from, grip, editAt) {
  let cell = from;
  /** @param {Cell} spot */
  const move = ([row, col]) => {
    const next = editor.nearestCell(middleOf([from[0] + row - grip[0], from[1] + col - grip[1]]));
    if (!isSameCell(next, cell)) editor.step(editAt((cell = next)));
  };
  return { move, up: move, draw: (context) => drawHandle(context, editor.pixelsOf(cell)) };
}

/**
 * Drags the place or the walker that is under the press.
 * @type {Begin}
 */
function moving(editor, spot) {
  const walker = editor.state.flags.escape?.split(",").map(Number);
  if (walker && isSameCell(cellUnder(spot), [walker[0], walker[1]])) {
    return dragging(editor, cellUnder(spot), spot, walkerAt);
  }
  const place = editor.nearest(editor.state.places, spot, (handle) => [handle.cell]);
  if (!place) return null;
  const { list, key } = place;
  return dragging(editor, place.cell, spot, (cell) => ({ kind: "move_place", list, key, cell }));
}

/** @type {(cell: Cell) => Edit} */
const walkerAt = (cell) => ({ kind: "set", flag: "escape", value: cell.join() });

/**
 * Removes the place or the line that is under the press.
 * @type {Begin}
 */
function erasing(editor, spot) {
  const place = editor.nearest(editor.state.places, spot, (handle) => [handle.cell]);
  const line = editor.nearest(editor.state.lines, spot, ({ cells }) =>
    cells.flatMap((cell, index) => [cell, ...cellsBetween(cell, cells[index + 1] ?? cell)]),
  );
  if (place) return { up: () => editor.edit({ kind: "remove_place", list: place.list, key: place.key }) };
  return line && { up: () => editor.edit({ kind: "remove_line", key: line.key }) };
}

/**
 * The cells after `from` up to `to`. Each shares a side with the one before, so a wall has no gap.
 * @param {Cell} from
 * @param {Cell} to
 */
function cellsBetween(from, to) {
  const [down, across] = [to[0] - from[0], to[1] - from[1]];
  const steps = Math.abs(down) + Math.abs(across);
  return Array.from({ length: steps }, (_, step) => {
    const rows = Math.round(((step + 1) * Math.abs(down)) / steps);
    return /** @type {Cell} */ ([from[0] + Math.sign(down) * rows, from[1] + Math.sign(across) * (step + 1 - rows)]);
  });
}

/**
 * Draws a road of the class that `road` gives, or else a barrier.
 * @param {() => string} [road]
 * @returns {Begin}
 */
function drawing(road) {
  return (editor, spot) => {
    const cells = [editor.nearestCell(spot)];
    const step = () => editor.step({ kind: "draw", cells: [...cells], road: road?.() });
    /** @param {Cell} next */
    const move = (next) => {
      if (isSameCell(editor.nearestCell(next), cells[cells.length - 1])) return;
      cells.push(editor.nearestCell(next));
      step();
    };
    return {
      move,
      up: (end) => {
        move(end);
        if (cells.length === 1) step();
      },
      draw: (context) => drawStroke(context, editor.view.map, { cells, is_road: road !== undefined }),
    };
  };
}

/**
 * Paints cells with the value that `value` gives, which is `null` for a wall.
 * @param {() => number | null} value
 * @returns {Begin}
 */
function painting(value) {
  return (editor, spot) => {
    const { model, corner } = editor.state;
    // A dish grows to hold what is painted, which would move the map under the pointer.
    const waitsForEnd = model === "culture";
    if (!waitsForEnd && !editor.isOnMap(spot)) return null;
    const cells = [cellUnder(spot)];
    const step = () =>
      editor.step({
        kind: "paint",
        cells: cells.map(([row, col]) => [row + corner[0], col + corner[1]]),
        value: value(),
      });
    /** @param {Cell} next */
    const move = (next) => {
      const [last, cell] = [cells[cells.length - 1], cellUnder(next)];
      const length = Math.abs(cell[0] - last[0]) + Math.abs(cell[1] - last[1]);
      if (length === 0 || cells.length + length > MOST_PAINTED) return;
      cells.push(...cellsBetween(last, cell));
      if (!waitsForEnd) step();
    };
    return {
      move,
      up: (end) => {
        move(end);
        if (waitsForEnd || cells.length === 1) step();
      },
      draw: (context) => drawCells(context, editor.view.map, cells),
    };
  };
}

/**
 * Turns the wind to blow the way of a drag.
 * @param {(from: number) => Edit} windFrom
 * @returns {Begin}
 */
function blowing(windFrom) {
  return (editor, spot) => {
    const tail = editor.view.map.cellToPixels(spot);
    let [tip, bearing] = [tail, -1];
    /** @param {Cell} next */
    const move = (next) => {
      tip = editor.view.map.cellToPixels(next);
      const [east, north] = [tail[0] - tip[0], tip[1] - tail[1]];
      const from = (5 * Math.round((Math.atan2(east, north) * 36) / Math.PI) + 360) % 360;
      if (Math.hypot(east, north) > 12 && from !== bearing) editor.step(windFrom((bearing = from)));
    };
    return { move, up: move, draw: (context) => drawArrow(context, tail, tip) };
  };
}
