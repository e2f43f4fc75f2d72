// The top of the page: the title, the answer at the time shown, and what qualifies it.

/** @param {Facts} facts */
function showHeading({ title, about, notes, warnings }) {
  document.title = title;
  fill("title", [title]);
  fill("about", [about.join(" · ")]);
  fill("notes", notes.map((note) => element("p", note)));
  fill("warning-list", warnings.map((warning) => element("li", capitalised(warning))));
  fill("warning-count", [amount(formatted(warnings.length), "warnings")]);
  fill("first-warning", warnings.slice(0, 1).map(capitalised));
  byId("warnings", HTMLElement).hidden = warnings.length === 0;
}

/** @param {Viewer} view */
function showAnswer({ run, stop, mapStop, base }) {
  const { clock, time, figures, walker } = run.facts.stops[stop];
  const earlier = base && figuresBefore(run, stop, base);
  Object.assign(byId("clock", HTMLElement), { textContent: clock, title: time });
  fill("meanwhile", walker ? [walker.deed] : mapStop > stop ? ["the map shows all times"] : []);
  const shown = figures.map(({ name, text }) => {
    const before = earlier?.find((figure) => figure.name === name);
    const change = before ? [Object.assign(element("dd", changeText(text, before.text)), { className: "change" })] : [];
    return element("div", element("dt", name), element("dd", text), ...change);
  });
  fill("answer", shown);
}
