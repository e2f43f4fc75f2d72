// Numbers and phrases, as the command writes them.

const SIX_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 6, roundingMode: "halfEven" });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0, roundingMode: "halfEven" });

/**
 * A number to six significant digits, or to the nearest whole one if it is longer.
 * @param {number | bigint} number
 */
function formatted(number) {
  if (typeof number === "bigint") return WHOLE.format(number);
  const size = Math.abs(number);
  if (number !== 0 && (size < 1e-5 || size >= 1e16)) return number.toExponential(5).replace("+", "");
  // Given a number, the format would round its shortest spelling, and so round twice.
  const exact = /** @type {`${number}`} */ (number.toPrecision(40));
  return (size < 1e5 ? SIX_DIGITS : WHOLE).format(exact);
}

/**
 * A number with its unit, which is given in the plural and may be empty.
 * @param {string} number
 * @param {string} unit
 */
function amount(number, unit) {
  return `${number} ${number === "1" ? unit.replace(/^(\p{L}+)s$/u, "$1") : unit}`.trimEnd();
}

/** @param {string} text */
function capitalised(text) {
  return text.replace(/^./, (first) => first.toUpperCase());
}
