// The facts that a page is written with, by `facts.rs`, `key.rs` and `overlay.rs`.
// A block is the square of cells that one of them stands for; unreduced, it is a single cell.

/** @typedef {[number, number, number]} Rgb */
/** @typedef {[number, number]} Point (x, y), in blocks from the top left corner unless said. */
/** @typedef {[number, number]} Cell (row, column) of the model, where a cell's centre is at +0.5. */
/** @typedef {{name: string, shape: string, colour: Rgb, letter: string | null}} Sign */
/** @typedef {{name: string, text: string, value: number | null}} Figure */
/** @typedef {(Point | null)[][]} Mesh Coordinates at evenly spaced corners across the window. */
/** @typedef {{time: number, name: string, unit: string}} Level */
/** @typedef {"phase" | "arrival" | "class" | "change"} Colouring */

/**
 * A time that the slider stops at.
 * @typedef {object} Stop
 * @property {string} time
 * @property {string} clock The time in words.
 * @property {number} elapsed
 * @property {string[]} counts Of each phase.
 * @property {Figure[]} figures The answer at this time.
 * @property {{at: Point, cell: string, deed: string} | null} walker
 */

/**
 * @typedef {object} Marker
 * @property {Point} at
 * @property {string} cell "row, column".
 * @property {number} number What the command counts it as.
 * @property {string} name It may be empty.
 * @property {Figure[]} facts The first is the place's answer.
 * @property {Point[][]} [outline]
 * @property {number} [since] The first stop at which it is drawn.
 */

/**
 * Places of one kind.
 * @typedef {object} Group
 * @property {string} kind
 * @property {string} mark A shape, or "outline" or "piece" for places that need no marker.
 * @property {Rgb} colour
 * @property {boolean} writesAnswer Whether the map gives each place's answer.
 * @property {number} count
 * @property {Marker[]} places The first of them, as many as the page has room for.
 * @property {Point[]} dots Where the others are.
 * @property {Point[][]} outlines Of the others.
 */

/**
 * A route between two places, each given as its group and its index there.
 * @typedef {{ends: [number, number][], cost: string, lines: Point[][]}} Journey
 */

/**
 * @typedef {object} Classes
 * @property {string} name
 * @property {boolean} replacesTime Whether a class stands for a cell's time, or is a colouring apart.
 * @property {boolean} comesFirst Whether the page opens on them.
 * @property {Sign[]} all
 */

/**
 * Numbers that may pass 2^53 are strings.
 * @typedef {object} Facts
 * @property {string} title
 * @property {string[]} about What part of the plane is shown.
 * @property {string[]} notes
 * @property {string[]} warnings
 * @property {string | null} until The limit of the solve, with its unit.
 * @property {Record<"unit" | "quantity" | "value" | "barrier" | "cause", string>} words
 * @property {string[]} causeNames
 * @property {boolean} writesCause
 * @property {boolean} hasRoutes
 * @property {boolean} toward Whether travel runs from a cell to its source.
 * @property {boolean} wholeClock Whether times are 64-bit integers.
 * @property {string[]} window Top, left, rows and columns, in cells.
 * @property {string} stride The cells along a block's side.
 * @property {number} rows
 * @property {number} cols
 * @property {Point} stretch The proportions of a block.
 * @property {Stop[]} stops
 * @property {number | null} opening The stop to open at.
 * @property {number} answer The stop whose figures answer for the whole run.
 * @property {number} glowStops
 * @property {{name: string, colour: Rgb, byArrival: boolean, isSpent: boolean}[]} phases
 * @property {Record<"ramp" | "tones", Rgb[]> & Record<"barrier" | "ember" | "paleSpent" | "route" | "walker", Rgb>} colours
 * @property {{caption: string, span: number, ticks: [number, string][], bands: Sign[]}} bar
 * @property {Classes | null} classes
 * @property {Sign[]} phaseKey
 * @property {Sign[]} arrivalKey
 * @property {Sign[]} featureKey
 * @property {Sign[]} pieces
 * @property {Group[]} groups
 * @property {Point[][]} routes All routes, with what they share drawn once.
 * @property {Journey[]} journeys Each route apart, if they are few.
 * @property {{count: number, first: string[]} | null} moves The walker's, from tick 1.
 * @property {Level[]} levels Rising.
 * @property {{xy: Mesh | null, lonlat: Mesh | null, cellWidths: (number | null)[] | null}} coordinates
 */
