// Each model's tools and settings.

/**
 * @typedef {object} LiveTool
 * @property {string} name
 * @property {string} hint
 * @property {Begin} begin
 * @property {HTMLElement[]} [options] Shown beside it while it is in hand.
 */
/** @typedef {{tools: LiveTool[], buttons?: HTMLElement[], settings: HTMLElement[]}} Kit */

/** @type {(hint: string) => LiveTool} */
const moveTool = (hint) => ({ name: "Move", hint, begin: moving });
/** @type {(hint: string) => LiveTool} */
const eraseTool = (hint) => ({ name: "Erase", hint, begin: erasing });
/** @type {(name: string, value: number | null) => LiveTool} */
const brush = (name, value) => ({ name, hint: "Tap or drag to paint cells", begin: painting(() => value) });

/**
 * @param {string} name
 * @param {ListName} list
 * @param {() => number | null} [capacity]
 * @returns {LiveTool}
 */
function placeTool(name, list, capacity) {
  const add = tapping((cell) => ({ kind: "add_place", list, cell, capacity: capacity?.() }));
  return {
    name,
    hint: "Tap to add one, or drag one to move it",
    begin: (editor, spot) => moving(editor, spot) ?? add(editor, spot),
  };
}

/**
 * A brush for a number that the user chooses.
 * @param {string} name
 * @param {string} quantity
 * @param {number} first
 * @returns {LiveTool}
 */
function numberBrush(name, quantity, first) {
  const box = numberBox(first, "0");
  return { ...brush(name, first), begin: painting(() => numberIn(box) ?? 0), options: [labelled(quantity, box)] };
}

/**
 * @param {Editor} editor
 * @param {string[]} counts The first is the default.
 */
function neighboursField(editor, counts) {
  const choices = choiceBox([...counts].sort((a, b) => Number(a) - Number(b)).map((count) => [count, count]));
  return flagField(editor, "Neighbours", "neighbours", choices, counts[0]);
}

/** @type {(row: ClassRow) => string} */
const nameOfClass = (row) => (row.label ? `${row.label} (${row.class})` : row.class);

/**
 * @param {Editor} editor
 * @param {boolean} ofRoads
 */
function classFields(editor, ofRoads) {
  const rows = editor.state.classes.filter((row) => row.is_road === ofRoads);
  return rows.map((row) => {
    /** @type {(state: State) => number | string} */
    const read = (state) => state.classes.find(({ key }) => key === row.key)?.value ?? "";
    /** @type {(text: string) => Edit} */
    const editTo = (text) => ({ kind: "class", key: row.key, value: text === "" ? null : Number(text) });
    return field(editor, nameOfClass(row), numberBox("", "barrier"), read, editTo);
  });
}

/**
 * @param {Editor} editor
 * @returns {LiveTool}
 */
function roadTool(editor) {
  const roads = editor.state.classes.filter((row) => row.is_road);
  const choice = choiceBox(roads.map((row) => [row.class, nameOfClass(row)]));
  if (roads.length === 0)
    return { name: "Road", hint: "Roads need speeds: start gridspread with --speed", begin: () => null };
  return {
    name: "Road",
    hint: "Drag to draw a road",
    begin: drawing(() => choice.value),
    options: [labelled("Class", choice)],
  };
}

/**
 * @param {Editor} editor
 * @returns {Kit}
 */
function costKit(editor) {
  const { flags, within } = editor.state;
  const [reach, room] = [numberBox(within ?? 0, "0"), numberBox(0, "0")];
  const capacity = () => (flags.capacity ? (numberIn(room) ?? 0) : null);
  const quantity = flags.speed ? `speeds, in ${flags.speed}` : "costs";
  return {
    tools: [
      moveTool("Drag a source or a target"),
      { ...placeTool("Source", "sources", capacity), options: flags.capacity ? [labelled(flags.capacity, room)] : [] },
      placeTool("Target", "targets"),
      roadTool(editor),
      { name: "Barrier", hint: "Drag to draw a barrier", begin: drawing() },
      eraseTool("Tap a source, a target, or a line that you drew"),
    ],
    buttons: [
      button("Best site", () => editor.edit({ kind: "best_site", within: numberIn(reach) ?? 0, capacity: capacity() })),
    ],
    settings: [
      fieldGroup("Rules", [
        neighboursField(editor, ["8", "4", "16"]),
        ...(within === null ? [] : [labelled("Best site reaches", reach)]),
      ]),
      fieldGroup(`Land: ${quantity}`, classFields(editor, false)),
      foldedIfLong(fieldGroup(`Roads: ${quantity}`, classFields(editor, true)), "Road speeds"),
    ],
  };
}

/**
 * @param {HTMLElement} group
 * @param {string} summary
 */
function foldedIfLong(group, summary) {
  return group.children.length > 9 ? element("details", element("summary", summary), group) : group;
}

/** The metres a second in each unit of wind. */
const WIND_UNITS = { mph: 0.44704, "km/h": 1 / 3.6, "m/s": 1 };
const MOISTURES = ["1 hour", "10 hours", "100 hours", "Herb", "Woody"];
/** What the boxes start from if the job's moistures are in a file. */
const DRY = [6, 7, 8, 60, 90];

/**
 * @param {Editor} editor
 * @returns {Kit}
 */
function wildfireKit(editor) {
  const typed = editor.state.flags.wind ?? "";
  const unit = /mph/i.test(typed) ? "mph" : /m\/?s/i.test(typed) ? "m/s" : "km/h";
  /** @type {(state: State) => number} */
  const speedOf = (state) => Number((state.wind.metres_per_second / WIND_UNITS[unit]).toPrecision(12));
  /** @type {(speed: number | string, from: number | string) => Edit} */
  const wind = (speed, from) => ({ kind: "set", flag: "wind", value: `${speed || 0}${unit}@${from || 0}` });
  // To turn a calm would show nothing, so it becomes a breeze.
  const turn = blowing((from) => wind(speedOf(editor.state) || Math.round(4 / WIND_UNITS[unit]), from));
  return {
    tools: [
      moveTool("Drag an ignition"),
      placeTool("Ignition", "sources"),
      { name: "Wind", hint: "Drag the way that the wind blows", begin: turn },
      { name: "Break", hint: "Drag to draw a firebreak", begin: drawing() },
      eraseTool("Tap an ignition, or a break that you drew"),
    ],
    settings: [
      fieldGroup(editor.state.flags.weather ? "A steady wind, in place of the file's" : "Wind", [
        field(editor, `Speed, ${unit}`, numberBox(0), speedOf, (speed) => wind(speed, editor.state.wind.from)),
        field(
          editor,
          "From, degrees",
          numberBox(0),
          (state) => state.wind.from,
          (from) => wind(speedOf(editor.state), from),
        ),
      ]),
      fieldGroup(
        "Moisture, %",
        MOISTURES.map((name, index) => moistureField(editor, name, index)),
      ),
      fieldGroup("Time", [flagField(editor, "Minutes", "until", numberBox(""))]),
    ],
  };
}

/**
 * @param {Editor} editor
 * @param {string} name
 * @param {number} index
 */
function moistureField(editor, name, index) {
  /** @type {(state: State) => number[]} None if they are in a file. */
  const given = ({ flags }) =>
    (/^[\d\s.,%]+$/.test(flags.moisture ?? "") && flags.moisture?.split(",").map(parseFloat)) || [];
  return field(
    editor,
    name,
    numberBox("", "file"),
    (state) => given(state)[index] ?? "",
    (text) => {
      const values = DRY.map((dry, at) => (at === index ? text : (given(editor.state)[at] ?? dry)));
      return { kind: "set", flag: "moisture", value: values.join() };
    },
  );
}

/**
 * @param {Editor} editor
 * @returns {Kit}
 */
function fireKit(editor) {
  return {
    tools: [
      moveTool("Drag an ignition"),
      numberBrush("Paint", "Minutes", 5),
      brush("Wall", null),
      placeTool("Ignition", "sources"),
      eraseTool("Tap an ignition"),
    ],
    settings: [fieldGroup("Rules", [neighboursField(editor, ["4", "8"])])],
  };
}

/**
 * @param {Editor} editor
 * @returns {Kit}
 */
function blastKit(editor) {
  const [fuse, reach] = [numberBox("", "usual"), numberBox("", "usual")];
  const bomb = tapping((cell) => ({ kind: "bomb", cell, fuse: numberIn(fuse), reach: numberIn(reach) }));
  const games = choiceBox(["classic", "pommerman", "hypersonic", "bomberman-rl"].map((name) => [name, name]));
  const dismiss = button("No walker", () => editor.edit({ kind: "set", flag: "escape", value: null }));
  return {
    tools: [
      moveTool("Choose a tool to change the board"),
      brush("Wall", 1),
      {
        name: "Bomb",
        hint: "Tap to lay a bomb",
        begin: bomb,
        options: [labelled("Own fuse", fuse), labelled("Own reach", reach)],
      },
      brush("Crate", 2),
      brush("Item", 4),
      brush("Empty", 0),
      { name: "Walker", hint: "Tap where the walker stands", begin: tapping(walkerAt), options: [dismiss] },
    ],
    settings: [
      fieldGroup("Rules", [
        flagField(editor, "Game", "rules", games, "classic"),
        flagField(editor, "Fuse", "fuse", numberBox("", "0")),
        flagField(editor, "Reach", "reach", numberBox("", "no limit")),
      ]),
    ],
  };
}

/**
 * @param {Editor} editor
 * @returns {Kit}
 */
function cultureKit(editor) {
  // A number box would round the latest hours.
  const hours = Object.assign(document.createElement("input"), { inputMode: "numeric" });
  return {
    tools: [
      moveTool("The first cells are framed in white"),
      numberBrush("Cell", "Vitality", 3),
      brush("Wall", null),
      brush("Empty", 0),
    ],
    settings: [fieldGroup("Rules", [flagField(editor, "Hours", "at", hours)])],
  };
}

const KITS = { fire: fireKit, cost: costKit, wildfire: wildfireKit, blast: blastKit, culture: cultureKit };
