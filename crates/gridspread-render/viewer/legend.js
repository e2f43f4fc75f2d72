// What the colours and signs of the map mean, and the choice of colouring.

/**
 * The colourings that a run offers, each with its name. The first suits a view of the whole run.
 * @param {Facts} facts
 * @param {boolean} hasBase Whether there is a run to count a change from.
 */
function colouringsOf({ phases, classes, words }, hasBase) {
  /** @type {Map<Colouring, string>} */
  const names = new Map();
  if (classes && !classes.replacesTime && classes.comesFirst) names.set("class", classes.name);
  names.set("arrival", words.quantity.toLowerCase());
  if (classes && !classes.replacesTime) names.set("class", classes.name);
  if (phases.slice(1).some((phase) => !phase.byArrival)) names.set("phase", "state");
  if (hasBase) names.set("change", "change");
  return names;
}

/**
 * @param {Map<Colouring, string>} names
 * @param {Colouring} chosen
 */
function showColourings(names, chosen) {
  const choices = [...names].map(([value, name]) =>
    element("label", Object.assign(element("input"), { type: "radio", name: "colouring", id: `by-${value}`, value }), name),
  );
  fill("colourings", choices);
  byId("colouring", HTMLElement).hidden = names.size < 2;
  byId(`by-${chosen}`, HTMLInputElement).checked = true;
}

/**
 * The signs that a colouring of the cells needs, and whether it needs the colour bar.
 * @param {Run} run
 * @param {Colouring} colouring
 */
function keyOf(run, colouring) {
  const { classes, phases, phaseKey, arrivalKey } = run.facts;
  if (colouring === "change") return { key: Object.values(CHANGES), hasArrivals: false };
  const key = colouring === "phase" ? phaseKey : arrivalKey;
  const hasArrivals = colouring !== "phase" || phases.some((phase) => phase.byArrival);
  if (!classes || !showsClasses(run.facts, colouring)) return { key, hasArrivals };
  /** Which classes are in view. A block without one counts only if it has its arrival's colour. */
  const isSeen = new Uint8Array(256);
  run.class.forEach((number, block) => {
    if (run.isReached(block) ? hasArrivals : number > 0) isSeen[number] = 1;
  });
  return { key: [...classes.all.filter((_, index) => isSeen[index + 1]), ...key], hasArrivals: isSeen[0] === 1 };
}

/**
 * @param {Run} run
 * @param {Colouring} colouring
 */
function showLegend(run, colouring) {
  const { bar, featureKey } = run.facts;
  const { key, hasArrivals } = keyOf(run, colouring);
  /** @type {(signs: Sign[]) => HTMLElement[]} */
  const items = (signs) => signs.map((sign) => element("li", signOf(sign), sign.name));
  byId("key", HTMLElement).replaceChildren(...items([...key, ...featureKey]));
  byId("bands", HTMLElement).replaceChildren(...items(bar.bands));
  byId("bar", HTMLElement).hidden = !hasArrivals || bar.span === 0;
  byId("ramp", HTMLElement).hidden = bar.bands.length > 0;
  showBar(run.facts);
}

/** @param {Facts} facts */
function showBar({ bar, colours }) {
  fill("bar-caption", [bar.caption]);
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
 * Says what the numbers in the cells are, while there are any.
 * @param {Camera} map
 */
function showDigitsKey({ run, isBoard }) {
  const { writesCause, words } = run.facts;
  const hasDigits = isBoard && (writesCause || run.value.some((value) => !Number.isNaN(value)));
  const digits = hasDigits ? [`A number in a cell is its ${writesCause ? words.cause : words.value}.`] : [];
  fill("digits", digits);
}
