// Small helpers for the document. Text is only ever added as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {string} classes
 * @param {() => void} action
 * @returns {HTMLElement}
 */
export function button(text, classes, action) {
  const made = element("button", classes, text);
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {string} id The id of a form.
 * @param {() => void} action
 */
export function onSubmit(id, action) {
  byId(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * @param {string} text
 * @returns {string}
 */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");
}

/**
 * @param {string} text
 * @returns {(Node | string)[]} The text, with what stands in backticks as code.
 */
export function withCode(text) {
  return text
    .split(/`([^`]+)`/)
    .map((piece, place) => (place % 2 ? element("code", "", piece) : piece));
}

/**
 * @param {import("./api.js").Problem} problem
 * @returns {HTMLElement}
 */
export function problemBox({ message, help, line, headline: cause = message, excerpt }) {
  const box = element(
    "div",
    "problem",
    element("strong", "", ...withCode(line ? `Line ${line}: ${cause}` : sentence(cause))),
  );
  // An excerpt starts with the name of its file, which has none on the page.
  if (excerpt) box.append(element("pre", "", excerpt.slice(excerpt.indexOf("\n") + 1)));
  if (help) box.append(element("p", "", ...withCode(sentence(help))));
  return box;
}
