// Draws the map, on three canvases: the cells, the overlay, and what moves over both.

class Painter {
  /** @param {Camera} map */
  constructor(map) {
    this.map = map;
    this.bitmap = document.createElement("canvas");
    /** @type {Cells | null} */
    this.cells = null;
    this.overlay = new Overlay(map, byId("overlay", HTMLCanvasElement));
    this.front = byId("front", HTMLCanvasElement);
  }

  /** Takes up the camera's new run. */
  replace() {
    this.overlay = new Overlay(this.map, this.overlay.canvas);
  }

  /** @param {Viewer} view */
  draw(view) {
    const { run, colouring, base, mapStop: stop } = view;
    if (this.cells?.run !== run || this.cells.colouring !== colouring || this.cells.base !== base) {
      this.cells = new Cells(run, colouring, base);
    }
    this.drawCells(this.cells, stop);
    this.overlay.draw(stop, view.trace, view.held?.place);
    const context = cleared(this.front);
    const { walker } = run.facts.stops[view.stop];
    const radius = Math.max(8, this.map.scale * 0.28);
    if (walker) drawWalker(context, this.map.toPixels(walker.at), radius, css(run.facts.colours.walker));
    if (view.chosen) this.drawCursor(context, view.chosen);
    for (const layer of view.layers) {
      context.save();
      layer(context);
      context.restore();
    }
  }

  /**
   * @param {Cells} cells
   * @param {number} stop
   */
  drawCells(cells, stop) {
    const { map, bitmap } = this;
    cells.paint(bitmap, stop, !map.isBoard);
    const context = cleared(map.canvas);
    const [x, y] = map.toPixels([0, 0]);
    const [width, height] = [bitmap.width * map.side[0], bitmap.height * map.side[1]];
    Object.assign(context, { strokeStyle: RULE, lineWidth: 2 }).strokeRect(x, y, width, height);
    context.imageSmoothingEnabled = map.scale * devicePixelRatio < 1;
    context.drawImage(bitmap, x, y, width, height);
    if (map.isBoard) drawBoard(context, map, cells, stop);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Choice} choice
   */
  drawCursor(context, choice) {
    const { map } = this;
    const centre = map.toPixels(pointOf(map.run, choice));
    if (choice.place?.group.mark === "outline") return;
    if (choice.place && !map.isBoard) {
      outline(context, "disc", centre, 11);
    } else {
      const { x, y, width, height } = boxAround(centre, Math.max(map.side[0] - 3, 7), Math.max(map.side[1] - 3, 7));
      context.beginPath();
      context.rect(x, y, width, height);
    }
    strokeEdged(context, INK, 1.5);
  }
}
