// The top of the page: the title, the answer at the time shown, and what qualifies it.

/** @param {Facts} facts */
function showHeading({ title, about, until, notes, warnings }) {
  document.title = title;
  fill("title", [title]);
  fill("about", [[...about, ...(until ? [`solved up to ${until}`] : [])].join(" · ")]);
  fill("notes", notes.map((note) => element("p", note)));
  fill("warning-list", warnings.map((warning) => element("li", capitalised(warning))));
  fill("warning-count", [amount(formatted(warnings.length), "warnings")]);
  fill("first-warning", warnings.slice(0, 1).map(capitalised));
  byId("warnings", HTMLElement).hidden = warnings.length === 0;
}

/**
 * @param {Run} run
 * @param {number} stop
 * @param {Run | null} base The run from which a change is counted.
 */
function showAnswer(run, stop, base) {
  const { clock, time, figures } = run.facts.stops[stop];
  const earlier = base && figuresBefore(run, stop, base);
  Object.assign(byId("clock", HTMLElement), { textContent: clock, title: time });
  const shown = figures.map(({ name, text }) => {
    const before = earlier?.find((figure) => figure.name === name);
    const change = before ? [Object.assign(element("dd", changeText(text, before.text)), { className: "change" })] : [];
    return element("div", element("dt", name), element("dd", text), ...change);
  });
  fill("answer", shown);
}
