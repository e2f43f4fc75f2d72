// Finding and making elements. Whatever came from the user's files is only ever set as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {...(string | Node)} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {() => void} act
 */
function button(text, act) {
  return Object.assign(element("button", text), { type: "button", onclick: act });
}

/**
 * Sets an element's children, and hides it if there are none. A screen reader speaks every change,
 * so an element whose text is the same is left alone.
 * @param {string} id
 * @param {(string | Node)[]} children
 */
function fill(id, children) {
  const parent = byId(id, HTMLElement);
  const texts = children.map((child) => (typeof child === "string" ? child : child.textContent));
  parent.hidden = children.length === 0;
  if (parent.textContent !== texts.join("")) parent.replaceChildren(...children);
}

/** @param {Pick<Sign, "shape" | "colour">} sign */
function signOf({ shape, colour }) {
  const sign = Object.assign(element("span"), { className: `sign ${shape}` });
  sign.style.setProperty("--colour", css(colour));
  return sign;
}

/**
 * Keeps an element from shrinking until its width changes, so that what is below it stays still.
 * @param {string} id
 */
function holdHeight(id) {
  const held = byId(id, HTMLElement);
  const width = String(held.offsetWidth);
  if (held.dataset.width !== width) held.style.removeProperty("--tallest");
  held.dataset.width = width;
  held.style.setProperty("--tallest", `${held.getBoundingClientRect().height}px`);
}
