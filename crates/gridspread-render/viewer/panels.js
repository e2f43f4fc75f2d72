// The text beside the map. Whatever came from the user's files is only ever set as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {...(string | Node)} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} shape
 * @param {Rgb} colour
 */
function signOf(shape, colour) {
  const sign = Object.assign(element("span"), { className: `sign ${shape}` });
  sign.style.background = css(colour);
  return sign;
}

/**
 * @param {Facts} facts
 * @param {boolean} byArrival
 */
function showLegend(facts, byArrival) {
  const { bar, colours } = facts;
  const key = [...(byArrival ? facts.arrivalKey : facts.phaseKey), ...facts.featureKey];
  byId("key", HTMLElement).replaceChildren(
    ...key.map(({ shape, colour, name }) => element("li", signOf(shape, colour), name)),
  );
  byId("bar", HTMLElement).hidden = bar.span === 0 || !(byArrival || facts.phases.some((phase) => phase.byArrival));
  byId("bar-caption", HTMLElement).textContent = bar.caption;
  byId("bar-colours", HTMLElement).style.background = `linear-gradient(to right, ${colours.ramp.map(css).join()})`;
  const isCrowded = bar.ticks.map(([, text]) => text).join(" ").length > 36;
  const ticks = bar.ticks.filter((_, index) => !isCrowded || index % 2 === 0).map(([time, text]) => {
    const tick = element("span", text);
    tick.style.left = `${(100 * time) / bar.span}%`;
    return tick;
  });
  byId("bar-ticks", HTMLElement).replaceChildren(...ticks);
}

/**
 * @param {Facts} facts
 * @param {number} stop
 */
function showCounts({ phases, stops }, stop) {
  const rows = phases.flatMap(({ name, colour, counted }, phase) =>
    counted ? [element("dt", signOf("square", colour), name), element("dd", stops[stop].counts[phase])] : [],
  );
  byId("counts", HTMLElement).replaceChildren(...rows);
}

/**
 * Each fact about a block that applies, by name.
 * @param {Run} run
 * @param {number} block
 * @param {number} stop
 */
function describe(run, block, stop) {
  const { words, phases, causeNames } = run.facts;
  const [value, cause] = [run.value[block], run.cause[block]];
  const phase = run.phaseAt(block, stop);
  const unit = Number(run.arrival[block]) === 1 ? words.unit.replace(/^(\w+)s$/, "$1") : words.unit;
  const lonlat = run.coordinates(block, "lonlat")?.map((degrees) => degrees.toFixed(5));
  const xy = run.coordinates(block, "xy")?.map((along) => Number(along.toPrecision(8)));
  return [
    ["row, column", run.position(block)],
    ["state", run.isBarrier(block) && phase === 0 ? words.barrier : phases[phase].name],
    ["holds", run.pieceAt(block, stop)?.name],
    [words.value, Number.isNaN(value) ? undefined : formatted(value)],
    [words.quantity.toLowerCase(), run.isReached(block) ? `${formatted(run.arrival[block])} ${unit}` : "never"],
    [words.cause, cause === 0n ? undefined : causeNames[Number(cause) - 1] || String(cause)],
    ["x, y", xy?.join(", ")],
    ["lon, lat", lonlat?.join(", ")],
  ].flatMap(([name, text]) => (name && text ? [[name, text]] : []));
}

/**
 * @param {Run} run
 * @param {number} block Or -1 for none.
 * @param {number} stop
 */
function showReadout(run, block, stop) {
  const rows = block < 0 ? [["Point at a cell", ""]] : describe(run, block, stop);
  const list = byId("readout", HTMLElement);
  // A screen reader speaks every change, so an unchanged list is left alone.
  if (list.textContent === rows.flat().join("")) return;
  list.replaceChildren(...rows.flatMap(([name, text]) => [element("dt", name), element("dd", text)]));
}

/**
 * @param {Run} run
 * @param {number[]} route
 */
function showRoute(run, route) {
  let text = run.facts.hasRoutes ? "Click a cell to trace its route." : "";
  if (route.length > 0) {
    const ends = `from (${run.position(route[route.length - 1])}) to (${run.position(route[0])})`;
    const steps = `${formatted(route.length - 1)} step${route.length === 2 ? "" : "s"}`;
    text = run.isReduced ? `Route ${ends}, approximate on this reduced grid.` : `Route ${ends}: ${steps}.`;
  }
  byId("route", HTMLElement).textContent = text;
}
