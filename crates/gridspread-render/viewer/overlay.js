// Lines, places and their names. They are slow to draw and seldom change, so they have a canvas
// of their own.

/** With more markers of a kind in view than these, they are small, and then mere specks. */
const CROWD = 120;
const THRONG = 1000;
/** With no more places in view than this, their answers are written too. */
const FEW = 16;
/** The area of canvas, in pixels, for each name that is written. */
const ROOM_FOR_A_NAME = 12_000;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Group} group
 * @param {Point} pixels
 * @param {number} radius Or 0 for a speck.
 * @param {boolean} isRing
 */
function drawMarker(context, { mark, colour }, pixels, radius, isRing) {
  context.fillStyle = radius === 0 ? INK : css(colour);
  if (radius === 0) return context.fillRect(pixels[0] - 0.6, pixels[1] - 0.6, 1.2, 1.2);
  outline(context, mark, pixels, radius);
  if (isRing) return strokeEdged(context, INK, 2);
  context.fill();
  Object.assign(context, { strokeStyle: INK, lineWidth: radius / 3 }).stroke();
}

class Overlay {
  /**
   * @param {Camera} map
   * @param {HTMLCanvasElement} canvas
   */
  constructor(map, canvas) {
    this.map = map;
    this.canvas = canvas;
    this.isochrones = isochrones(map.run);
    this.labels = new Labels(contextOf(canvas), map.size);
    /** @type {{place: Place, pixels: Point}[]} The places in view that are not pieces. */
    this.shown = [];
    this.radius = 0;
    this.scale = scaleOf(map);
    /** @type {unknown[]} All that the last drawing depended on. */
    this.drawn = [];
  }

  /**
   * @param {number} stop
   * @param {Trace} trace
   * @param {Place} [chosen]
   */
  draw(stop, trace, chosen) {
    const { map, map: { run } } = this;
    const lines = this.isochrones.filter(({ level }) => level.time <= Number(run.facts.stops[stop].time));
    const places = run.places.all.filter(({ group, since = 0 }) => group.mark !== "piece" && since <= stop);
    const wanted = [...map.size, ...map.centre, map.scale, devicePixelRatio, lines.length, places.length, trace];
    if (wanted.every((part, index) => part === this.drawn[index])) return;
    this.drawn = wanted;

    const context = cleared(this.canvas);
    this.labels = new Labels(context, map.size);
    this.shown = places.map((place) => ({ place, pixels: map.toPixels(place.at) })).filter((it) => map.shows(it.pixels));
    drawIsochrones(context, map, lines);
    this.drawLines(context, places, trace, chosen);
    this.drawMarkers(context);
    this.scale = scaleOf(map);
    if (this.scale) drawScale(this.labels, map, this.scale);
    this.name(this.shown.filter(({ place }) => place === chosen));
    for (const line of lines) labelIsochrone(this.labels, map, line);
    this.name(this.shown.filter(({ place }) => place !== chosen));
  }

  /**
   * The shapes of places and the routes between them, with what is chosen on top.
   * @param {CanvasRenderingContext2D} context
   * @param {Place[]} places
   * @param {Trace} trace
   * @param {Place} [chosen]
   */
  drawLines(context, places, trace, chosen) {
    const { groups, routes, colours } = this.map.run.facts;
    /** @type {(lines: Point[][], colour: string, width: number, dashes?: number[]) => void} */
    const stroke = (lines, colour, width, dashes) => {
      follow(context, this.map, lines);
      strokeEdged(context, colour, width, dashes);
    };
    for (const group of groups) {
      const lines = places.flatMap((place) => (place.group === group && place.outline) || []).concat(group.outlines);
      if (group.mark === "outline") stroke(lines, css(group.colour), 1.75, [7, 4]);
      else stroke(lines, INK, 1.5);
    }
    if (routes.length <= THRONG || this.map.isBoard) {
      stroke(routes, css(colours.route), 2);
    } else {
      follow(context, this.map, routes);
      Object.assign(context, { strokeStyle: css(colours.route), lineWidth: Math.min(1, this.map.scale / 2) }).stroke();
    }
    stroke([...trace.lines, ...(chosen?.outline ?? [])], INK, 3);
  }

  /**
   * The commonest kind comes first, so that it does not bury the others.
   * @param {CanvasRenderingContext2D} context
   */
  drawMarkers(context) {
    const { map, map: { run } } = this;
    // On a board, a marker is a ring, so that the cell's digit shows through it.
    const isRing = map.isBoard && !run.isReduced;
    this.radius = isRing ? map.scale * 0.34 : 5.5;
    for (const group of run.facts.groups.toSorted((one, other) => other.count - one.count)) {
      if (group.mark === "outline") continue;
      const listed = this.shown.filter(({ place }) => place.group === group).map(({ pixels }) => pixels);
      const all = listed.concat(group.dots.map((dot) => map.toPixels(dot)).filter((pixels) => map.shows(pixels)));
      const radius = isRing || all.length <= CROWD ? this.radius : all.length <= THRONG ? 3 : 0;
      for (const pixels of all) drawMarker(context, group, pixels, radius, isRing);
      if (all.length <= CROWD) this.labels.taken.push(...all.map((pixels) => boxAround(pixels, 2.5 * radius, 2.5 * radius)));
    }
  }

  /**
   * Names as many of these places as leave the map in view.
   * @param {Overlay["shown"]} shown
   */
  name(shown) {
    const { labels, map: { size, isWide } } = this;
    const hasRoom = isWide && this.shown.length <= FEW;
    const named = shown.filter(({ place }) => place.name || (hasRoom && place.group.writesAnswer));
    for (const { place, pixels } of named.slice(0, 4 * CROWD)) {
      if (labels.written.length * ROOM_FOR_A_NAME > size[0] * size[1]) return;
      const radius = place.group.mark === "outline" ? 0 : 1.25 * this.radius;
      const answer = hasRoom && place.group.writesAnswer ? place.facts[0]?.text : undefined;
      const lines = [shortened(place.name), answer ?? ""].filter(Boolean);
      while (lines.length > 0 && !labels.writeBeside(place, lines, pixels, radius)) lines.pop();
    }
  }

  /**
   * What is at a pixel: a marker, a name, a marker within reach, or else a block.
   * @param {Point} pixels
   * @param {number} reach How far, in pixels, the pointer may miss by.
   * @returns {Choice | null}
   */
  choiceAt(pixels, reach) {
    const { map, map: { run } } = this;
    const block = run.blockAt(map.toPoint(pixels));
    let [nearest, least] = [/** @type {Place | undefined} */ (undefined), Infinity];
    for (const { place, pixels: at } of this.shown) {
      const away = distance(at, pixels);
      if (away < least && place.group.mark !== "outline") [nearest, least] = [place, away];
    }
    const isOnMarker = least <= 1.25 * this.radius || (!run.isReduced && nearest?.block === block);
    const place =
      run.places.pieces.get(block) ??
      (isOnMarker ? nearest : this.labels.placeAt(pixels)) ??
      (least <= reach ? nearest : undefined);
    return place || block >= 0 ? { block: place?.block ?? block, place } : null;
  }
}
