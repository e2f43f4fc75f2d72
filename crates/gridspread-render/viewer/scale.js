// The scale bar.

/**
 * Draws a round length in the bottom left corner, if the size of cells is known.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} map
 * @param {Labels} labels
 */
function drawScale(context, map, labels) {
  const [top, middle, bottom] = [0, 0.5, 1].map((share) =>
    blockMetres(map.run.facts, map.toPoint([0, share * map.size[1]])[1]),
  );
  if (!middle) return;
  const most = (middle * Math.min(140, map.size[0] / 3.5)) / map.side[0];
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = power * ([5, 2].find((lead) => lead * power <= most) ?? 1);
  const isEven = [top, bottom].every((width) => width && Math.abs(width / middle - 1) < 0.1);
  const length = metres >= 1000 ? `${formatted(metres / 1000)} km` : `${formatted(metres)} m`;
  const text = isEven ? length : `${length} at the centre`;

  const bar = (metres / middle) * map.side[0];
  const width = labels.measure(text, `12px ${TYPEFACE}`);
  const box = { x: 10, y: map.size[1] - 32, width: bar + width + 16, height: 22 };
  const [x, y] = [box.x + 7, box.y + 14];
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, 4);
  Object.assign(context, { fillStyle: "rgb(255 255 255 / 88%)" }).fill();
  context.beginPath();
  for (const [along, up] of [[0, 6], [0, 0], [bar, 0], [bar, 6]]) context.lineTo(x + along, y - up);
  Object.assign(context, { strokeStyle: INK, fillStyle: INK, lineWidth: 1.5 }).stroke();
  context.fillText(text, x + bar + 4 + width / 2, y - 2);
  labels.taken.push(box);
  labels.written.push({ text, box });
}
