// A cell's coordinates and width, from the few that `coordinates.rs` gives.

const RADIANS = Math.PI / 180;

/**
 * How far down and across the window the centre of a cell is, each from 0 to 1.
 * @param {Facts} facts
 * @param {string} cell "row, column".
 */
function sharesOf({ window }, cell) {
  const offsets = cell.split(", ").map((at, axis) => Number(BigInt(at) - BigInt(window[axis])));
  return offsets.map((at, axis) => (at + 0.5) / Number(window[2 + axis]));
}

/**
 * The `order` corners of a mesh's side that are nearest to `share` of it, each with its weight in
 * the polynomial through them.
 * @param {number} share
 * @param {number} corners
 * @param {number} order
 */
function stencil(share, corners, order) {
  const at = share * (corners - 1);
  const first = Math.max(0, Math.min(corners - order, Math.floor(at) - order / 2 + 1));
  const nodes = Array.from({ length: order }, (_, index) => first + index);
  return nodes.map((node) => {
    const others = nodes.filter((other) => other !== node);
    return { node, weight: others.reduce((all, other) => (all * (at - other)) / (node - other), 1) };
  });
}

/**
 * Interpolates vectors made from a mesh's points. It gives null if a point that it needs is missing.
 * @param {Mesh} mesh
 * @param {number[]} shares
 * @param {number} order
 * @param {(point: Point) => number[]} toVector
 */
function interpolated(mesh, [down, across], order, toVector) {
  const sum = [0, 0, 0];
  for (const row of stencil(down, mesh.length, order)) {
    for (const col of stencil(across, mesh.length, order)) {
      const point = mesh[row.node][col.node];
      if (!point) return null;
      toVector(point).forEach((part, axis) => (sum[axis] += row.weight * col.weight * part));
    }
  }
  return sum;
}

/**
 * "x, y" in the map's own coordinates, if it has any.
 * @param {Facts} facts
 * @param {string} cell
 */
function xyOf(facts, cell) {
  const { xy } = facts.coordinates;
  const sum = xy && interpolated(xy, sharesOf(facts, cell), 2, (point) => point);
  return sum?.slice(0, 2).map((along) => Number(along.toPrecision(10))).join(", ");
}

/**
 * "longitude, latitude", to five decimals, or to as many as two orders of interpolation agree on.
 * @param {Facts} facts
 * @param {string} cell
 */
function lonlatOf(facts, cell) {
  const mesh = facts.coordinates.lonlat;
  if (!mesh) return undefined;
  // Points of a globe vary smoothly across the antimeridian and the poles, as degrees do not.
  /** @type {(point: Point) => number[]} */
  const onGlobe = (point) => {
    const [lon, lat] = point.map((degrees) => degrees * RADIANS);
    return [Math.cos(lat) * Math.cos(lon), Math.cos(lat) * Math.sin(lon), Math.sin(lat)];
  };
  const [best, next] = [10, 8, 6, 4, 2].flatMap((order) => {
    const [x, y, z] = interpolated(mesh, sharesOf(facts, cell), order, onGlobe) ?? [];
    return x === undefined ? [] : [[Math.atan2(y, x) / RADIANS, Math.atan2(z, Math.hypot(x, y)) / RADIANS]];
  });
  if (!next) return undefined;
  const doubt = Math.max(...best.map((degrees, axis) => Math.abs(degrees - next[axis])));
  const decimals = Math.min(5, Math.floor(-Math.log10(4 * doubt)));
  return decimals < 0 ? undefined : best.map((degrees) => degrees.toFixed(decimals)).join(", ");
}

/**
 * The width in metres of a block at a height of the map, if it is known.
 * @param {Facts} facts
 * @param {number} y In blocks.
 */
function blockMetres({ coordinates: { cellWidths }, rows, stride }, y) {
  if (!cellWidths) return null;
  const corners = stencil(Math.max(0, Math.min(1, y / rows)), cellWidths.length, 2);
  const width = corners.reduce((sum, { node, weight }) => sum + weight * (cellWidths[node] ?? NaN), 0);
  return width > 0 ? width * Number(stride) : null;
}
