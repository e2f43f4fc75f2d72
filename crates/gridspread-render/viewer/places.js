// A run's places: what each is called, where it is, and the routes that end at it.

/** @typedef {Marker & {group: Group, block: number, title: string}} Place */

class Places {
  /** @param {Run} run */
  constructor(run) {
    this.journeys = run.facts.journeys;
    /** @type {Place[][]} The places of each group. */
    this.groups = run.facts.groups.map((group) =>
      group.places.map((marker) => ({ ...marker, group, block: run.blockAt(marker.at), title: titleOf(group, marker) })),
    );
    this.all = this.groups.flat();
    /** The first place in each block, of those that one cell can stand for. */
    this.byBlock = new Map(this.all.filter(({ outline }) => !outline).reverse().map((place) => [place.block, place]));
    /** The places that are pieces of the board. */
    this.pieces = new Map(this.all.filter(({ group }) => group.mark === "piece").map((place) => [place.block, place]));
  }

  /**
   * The routes to and from a place, each with its two ends.
   * @param {Place} place
   */
  journeysOf(place) {
    return this.journeys
      .map((journey) => ({ ...journey, places: journey.ends.map(([group, index]) => this.groups[group][index]) }))
      .filter(({ places }) => places.includes(place) && places.every(Boolean));
  }

  /**
   * The same place as one of another run, if it is here.
   * @param {Place} other
   */
  match(other) {
    return this.all.find(({ group, title }) => group.kind === other.group.kind && title === other.title);
  }
}

/**
 * @param {Group} group
 * @param {Marker} marker
 */
function titleOf({ kind, count }, { name, number }) {
  return name || capitalised(count > 1 || number > 1 ? `${kind} ${number}` : kind);
}
