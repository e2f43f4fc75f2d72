// The controls that the toolbar and the side panel are made of.

/**
 * @param {string} name
 * @param {HTMLElement} control
 */
function labelled(name, control) {
  control.setAttribute("aria-label", name);
  return element("label", element("span", name), control);
}

/**
 * @param {number | string} value
 * @param {string} [placeholder] What it means when it is empty.
 */
function numberBox(value, placeholder = "") {
  return Object.assign(document.createElement("input"), { type: "number", min: "0", step: "any", value, placeholder });
}

/** @type {(box: HTMLInputElement) => number | null} */
const numberIn = (box) => (box.value === "" ? null : box.valueAsNumber);

/** @param {[value: string, name: string][]} choices */
function choiceBox(choices) {
  const select = document.createElement("select");
  select.append(...choices.map(([value, name]) => new Option(name, value)));
  return select;
}

/**
 * A control that shows a part of the job, and edits it.
 * @param {Editor} editor
 * @param {string} name
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {(state: State) => string | number} read
 * @param {(text: string) => Edit} editTo
 */
function field(editor, name, control, read, editTo) {
  let isBeingTyped = false;
  control.addEventListener("input", () => (isBeingTyped = true));
  control.addEventListener("change", () => {
    isBeingTyped = false;
    // A box reads as empty when what was typed is no number.
    if (control.validity.badInput) editor.complain(`${name} must be a number`);
    else editor.edit(editTo(control.value));
  });
  editor.watch((state) => {
    if (!isBeingTyped) control.value = String(read(state));
  });
  return labelled(name, control);
}

/**
 * A field for one of the command's flags. Emptying it leaves the flag out.
 * @param {Editor} editor
 * @param {string} name
 * @param {string} flag
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} [unset] What it shows when the flag is not given.
 */
function flagField(editor, name, flag, control, unset = "") {
  /** @type {(state: State) => string} */
  const read = (state) => state.flags[flag]?.toLowerCase() ?? unset;
  return field(editor, name, control, read, (value) => ({ kind: "set", flag, value: value || null }));
}

/**
 * @param {string} title
 * @param {HTMLElement[]} fields
 */
function fieldGroup(title, fields) {
  const group = element("fieldset", element("legend", title), ...fields);
  group.hidden = fields.length === 0;
  return group;
}

/**
 * The downloads, and the command that repeats the result.
 * @param {Editor} editor
 */
function takeAway(editor) {
  /** @type {(label: string, name: string) => HTMLElement} */
  const download = (label, name) => button(label, () => save(name).catch((error) => editor.complain(error.message)));
  const command = Object.assign(element("code"), { id: "command", tabIndex: 0 });
  editor.watch((state) => (command.textContent = state.command));
  const copy = () =>
    navigator.clipboard.writeText(editor.state.command).catch((error) => editor.complain(error.message));
  return fieldGroup("Take it with you", [
    download("Raster", "result.tif"),
    download("Page", "result.html"),
    download("Figures", "summary.json"),
    download("Edits", "edits.zip"),
    element("p", "Unpack the edits where gridspread was started, and this command gives the same raster:"),
    command,
    button("Copy the command", copy),
  ]);
}

/**
 * Fetches a file before it saves it, so that a refusal can be shown.
 * @param {string} name
 */
async function save(name) {
  const href = URL.createObjectURL(new Blob([(await ask(name)) ?? ""]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
