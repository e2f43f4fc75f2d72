// The facts that a page is written with, by `facts.rs` and `overlay.rs`.
// A block is the square of cells that one of them stands for; unreduced, it is a single cell.

/** @typedef {[number, number, number]} Rgb */
/** @typedef {[number, number]} Point (x, y), in blocks from the top left corner unless said. */
/** @typedef {[number, number]} Cell (row, column) of the model, where a cell's centre is at +0.5. */
/** @typedef {{name: string, shape: string, colour: Rgb, letter: string | null}} Sign */
/** @typedef {{name: string, text: string, value: number | null}} Figure */
/** @typedef {(Point | null)[][]} Mesh Coordinates at evenly spaced corners across the window. */
/** @typedef {"phase" | "arrival" | "class" | "change"} Colouring */

/**
 * A time that the slider stops at.
 * @typedef {object} Stop
 * @property {string} time
 * @property {string} clock The time in words.
 * @property {number} elapsed
 * @property {string[]} counts Of each phase.
 * @property {Figure[]} figures The answer at this time.
 * @property {{at: Point, cell: string} | null} [walker]
 */

/**
 * @typedef {object} Marker
 * @property {Point} at
 * @property {string} cell "row, column".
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
 * @property {number} count
 * @property {Marker[]} places The first of them, as many as the page has room for.
 * @property {Point[]} dots Where the others are.
 */

/**
 * A route between two places, each given as its group and its index there.
 * @typedef {{ends: [number, number][], cost: string, lines: Point[][]}} Journey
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
 * @property {number} glowStops
 * @property {{name: string, colour: Rgb, byArrival: boolean, glows: boolean}[]} phases
 * @property {{ramp: Rgb[], tones: Rgb[], barrier: Rgb, ember: Rgb, route: Rgb}} colours
 * @property {{caption: string, span: number, ticks: [number, string][], bands: Sign[]}} bar
 * @property {{name: string, key: Sign[]} | null} classes
 * @property {Sign[]} phaseKey
 * @property {Sign[]} arrivalKey
 * @property {Sign[]} featureKey
 * @property {Sign[]} pieces
 * @property {Group[]} groups
 * @property {Point[][]} routes All routes, with what they share drawn once.
 * @property {Journey[]} journeys Each route apart, if they are few.
 * @property {{count: number, first: string[]} | null} moves The walker's, from tick 1.
 * @property {number[]} levels
 * @property {{xy: Mesh | null, lonlat: Mesh | null, cellWidths: (number | null)[] | null}} coordinates
 */
