// The scale bar.

/** @typedef {{text: string, pixels: number}} Scale */

/**
 * A round length that suits the view, if the size of cells is known.
 * @param {Camera} map
 * @returns {Scale | null}
 */
function scaleOf(map) {
  const [top, middle, bottom] = [0, 0.5, 1].map((share) =>
    blockMetres(map.run.facts, map.toPoint([0, share * map.size[1]])[1]),
  );
  if (!middle) return null;
  const most = (middle * Math.min(140, map.size[0] / 4)) / map.side[0];
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = power * ([5, 2].find((lead) => lead * power <= most) ?? 1);
  const isEven = [top, bottom].every((width) => width && Math.abs(width / middle - 1) < 0.1);
  const length = metres >= 1000 ? `${formatted(metres / 1000)} km` : `${formatted(metres)} m`;
  return { text: isEven ? length : `${length} at the centre`, pixels: (metres / middle) * map.side[0] };
}

/**
 * Draws the bar at the bottom left of the map, and outside it if there is room.
 * @param {Labels} labels
 * @param {Camera} map
 * @param {Scale} scale
 */
function drawScale(labels, map, { text, pixels }) {
  const { context } = labels;
  const textWidth = labels.measure(text, `12px ${TYPEFACE}`);
  const [width, height] = [pixels + textWidth + 14, 22];
  const [left, bottom] = map.toPixels([0, map.run.facts.rows]);
  const isBeside = left > width + 4;
  const box = {
    x: Math.max(4, isBeside ? left - width - 4 : left + 4),
    y: Math.min(map.size[1] - height - 8, isBeside ? bottom - height : bottom + 4),
    width,
    height,
  };
  if (box.y < bottom && box.y + height > bottom) box.y = bottom - height - 4;
  const [x, y] = [box.x + 6, box.y + 14];
  labels.drawTag(box);
  context.beginPath();
  for (const [along, up] of [[0, 6], [0, 0], [pixels, 0], [pixels, 6]]) context.lineTo(x + along, y - up);
  Object.assign(context, { strokeStyle: INK, lineWidth: 1.5 }).stroke();
  context.fillText(text, x + pixels + 4 + textWidth / 2, y - 2);
  labels.taken.push(box);
  labels.written.push({ text, box });
}
