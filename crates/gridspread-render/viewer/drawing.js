// Colours, shapes and text on a canvas.

const PAPER = "#ffffff";
const INK = "#1c2026";
const FAINT_INK = "#565d68";
const RULE = "#d3d7dc";
const TYPEFACE = "system-ui, sans-serif";

/** The corners of shapes of radius 1. */
const CORNERS = {
  square: [[-1, -1], [1, -1], [1, 1], [-1, 1]],
  diamond: [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
  triangle: [[0, -1.35], [1.25, 0.9], [-1.25, 0.9]],
};

/** @param {Rgb} colour */
function css(colour) {
  return `rgb(${colour.join(" ")})`;
}

/** @param {Rgb} colour */
function inkOn([red, green, blue]) {
  return 0.299 * red + 0.587 * green + 0.114 * blue > 135 ? INK : PAPER;
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/**
 * Sizes a canvas for the screen, clears it, and gives a context that measures in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function cleared(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = contextOf(canvas);
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
}

/**
 * Begins the path of a disc, or of a shape with corners.
 * @param {CanvasRenderingContext2D} context
 * @param {string} shape
 * @param {Point} centre
 * @param {number} radius
 */
function outline(context, shape, [x, y], radius) {
  const corners = CORNERS[/** @type {keyof CORNERS} */ (shape)];
  context.beginPath();
  if (corners) for (const [i, j] of corners) context.lineTo(x + i * radius, y + j * radius);
  else context.arc(x, y, radius, 0, 2 * Math.PI);
  context.closePath();
}

/**
 * Begins the path of some lines of the map.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} map
 * @param {Point[][]} lines
 */
function follow(context, map, lines) {
  context.beginPath();
  for (const line of lines) {
    line.forEach((point, index) => context[index === 0 ? "moveTo" : "lineTo"](...map.toPixels(point)));
  }
}

/**
 * Strokes the current path over a white edge, so that it shows on any colour.
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 * @param {number} width
 * @param {number[]} dashes
 */
function strokeEdged(context, colour, width, dashes = []) {
  Object.assign(context, { strokeStyle: "rgb(255 255 255 / 85%)", lineWidth: width + 2 }).stroke();
  context.setLineDash(dashes);
  Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke();
  context.setLineDash([]);
}

/**
 * Writes dark text over a white edge, so that it shows on any colour.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {Point} at
 */
function writeEdged(context, text, at) {
  Object.assign(context, { strokeStyle: PAPER, lineWidth: 3.5, fillStyle: INK });
  context.strokeText(text, ...at);
  context.fillText(text, ...at);
}
