// Reads a run's data, in either of the forms that `columns.rs` writes.

/** @typedef {{length: number, width: number, packed: string}} Packed */
/** @typedef {{facts: Facts, columns: Record<string, ArrayBuffer>}} Data */

/**
 * The data that a page holds.
 * @param {string} json
 * @returns {Promise<Data>}
 */
async function readPacked(json) {
  /** @type {{facts: Facts, columns: Record<string, Packed>}} */
  const { facts, columns } = JSON.parse(json);
  const named = Object.entries(columns).map(async ([name, column]) => [name, await unpack(column)]);
  return { facts, columns: Object.fromEntries(await Promise.all(named)) };
}

/** @param {Packed} column */
async function unpack({ length, width, packed }) {
  const text = atob(packed);
  const deflated = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const bytes = new Uint8Array(length * width);
  for (let plane = 0, from = 0, byte = 0; plane < width; plane++) {
    for (let to = plane; to < bytes.length; to += width) {
      bytes[to] = byte = (byte + planes[from++]) & 255;
    }
  }
  return bytes.buffer;
}

/**
 * The data that `page_data` gives.
 * @param {ArrayBuffer} buffer
 * @param {number} first Its first byte.
 * @returns {Data}
 */
function readRaw(buffer, first) {
  const body = first + 4 + new DataView(buffer).getUint32(first, true);
  /** @type {{facts: Facts, columns: Record<string, [number, number]>}} */
  const { facts, columns } = JSON.parse(new TextDecoder().decode(buffer.slice(first + 4, body)));
  const named = Object.entries(columns).map(([name, [start, length]]) => [
    name,
    buffer.slice(body + start, body + start + length),
  ]);
  return { facts, columns: Object.fromEntries(named) };
}
