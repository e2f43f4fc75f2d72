// The places of each kind as a table, to search, sort and choose from.

/** The rows of a table at first, and how many more each press of its button adds. */
const FIRST_ROWS = 12;
const MORE_ROWS = 200;
/** The columns of a table after the name. */
const MOST_COLUMNS = 2;
const BY_NAME = new Intl.Collator("en", { numeric: true });

/**
 * Text as a search compares it, without case or accents.
 * @param {string} text
 */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * Orders figures by their values, with those that have none last, and otherwise by their text.
 * @param {Figure | undefined} one
 * @param {Figure | undefined} other
 */
function byFigure(one, other) {
  return (one?.value ?? Infinity) - (other?.value ?? Infinity) || BY_NAME.compare(one?.text ?? "", other?.text ?? "");
}

class PlaceTable {
  /** @param {(place: Place) => void} choose */
  constructor(choose) {
    this.choose = choose;
    this.element = element("div");
    /** @type {Place[]} */
    this.places = [];
    this.search = "";
    /** The column to sort by, where the name is 0, or -1 for the command's own order. */
    this.column = -1;
    this.isDescending = false;
    this.rows = FIRST_ROWS;
  }

  /**
   * @param {Place[]} places Of one kind, and at least one.
   * @param {string} search
   */
  show(places = this.places, search = this.search) {
    Object.assign(this, { places, search });
    const { kind, count } = places[0].group;
    const names = [...new Set(places.flatMap(({ facts }) => facts.map(({ name }) => name)))].slice(0, MOST_COLUMNS);
    const found = this.found(names);
    const some = found.length < count ? `${formatted(found.length)} of ` : "";
    const table = element(
      "table",
      element("caption", `${some}${amount(formatted(count), `${kind}s`)}`),
      element("thead", element("tr", ...["name", ...names].map((name, column) => this.heading(name, column)))),
      element("tbody", ...found.slice(0, this.rows).map((place) => this.row(place, names))),
    );
    table.dataset.kind = kind;
    const more = button("Show more", () => {
      this.rows += MORE_ROWS;
      this.show();
      this.element.querySelectorAll("tbody tr")[this.rows - MORE_ROWS].querySelector("button")?.focus();
    });
    const rest = element("p", `The page has room for the first ${formatted(places.length)}.`);
    this.element.replaceChildren(table, ...(found.length > this.rows ? [more] : []), ...(places.length < count ? [rest] : []));
  }

  /**
   * The places that the search finds, in order.
   * @param {string[]} names Of the figures in the columns.
   */
  found(names) {
    const search = folded(this.search.trim());
    const found = this.places.filter(({ title }) => !search || folded(title).includes(search));
    /** @type {(place: Place) => Figure | undefined} */
    const figure = ({ facts }) => facts.find(({ name }) => name === names[this.column - 1]);
    if (this.column === 0) found.sort((one, other) => BY_NAME.compare(one.title, other.title));
    if (this.column > 0) found.sort((one, other) => byFigure(figure(one), figure(other)));
    return this.isDescending ? found.reverse() : found;
  }

  /**
   * @param {string} name
   * @param {number} column
   */
  heading(name, column) {
    const sort = () => {
      this.isDescending = column === this.column && !this.isDescending;
      this.column = column;
      this.show();
      this.element.querySelectorAll("button")[column].focus();
    };
    const heading = Object.assign(element("th", button(name, sort)), { scope: "col" });
    if (column === this.column) heading.setAttribute("aria-sort", this.isDescending ? "descending" : "ascending");
    return heading;
  }

  /**
   * @param {Place} place
   * @param {string[]} names
   */
  row(place, names) {
    const figures = names.map((name) => element("td", place.facts.find((fact) => fact.name === name)?.text ?? ""));
    // The button is for the keyboard. Its click reaches the row.
    const row = element("tr", element("td", element("button", place.title)), ...figures);
    return Object.assign(row, { onclick: () => this.choose(place) });
  }
}

class PlaceList {
  /** @param {(place: Place) => void} choose */
  constructor(choose) {
    this.choose = choose;
    this.search = byId("search", HTMLInputElement);
    /** @type {Map<string, PlaceTable>} By kind, so that each keeps its order from run to run. */
    this.tables = new Map();
    /** @type {Place[][]} */
    this.groups = [];
    this.search.addEventListener("input", () => this.show());
  }

  /** @param {Place[][]} groups */
  show(groups = this.groups) {
    // The sources come first in a scene, but what they reach is the answer.
    const listed = groups.filter((places) => places.length > 1 || places[0]?.name || places[0]?.group.writesAnswer);
    const tables = listed.toReversed().map((places) => {
      const table = this.tables.get(places[0].group.kind) ?? new PlaceTable(this.choose);
      this.tables.set(places[0].group.kind, table);
      table.show(places, this.search.value);
      return table.element;
    });
    this.groups = groups;
    byId("tables", HTMLElement).replaceChildren(...tables);
    byId("places", HTMLElement).hidden = listed.length === 0;
    this.search.hidden = listed.flat().length < 2;
  }
}
