// The list under the query box. The focus stays in the box, which names the chosen entry to screen readers.
import { find } from "../dom.js";
import { page, queryBox } from "./navigation.js";

/**
 * Text that replaces a part of the query that it was made for. Places are in UTF-16 units.
 * @typedef {{kind: string, label: string, detail: string, text: string, query: string, start: number, end: number}} Suggestion
 */

const popup = find(page, "#suggestions", HTMLElement);
const listbox = find(popup, "#suggestion-list", HTMLElement);
const status = find(page, "#suggestion-status", HTMLElement);

/** @type {Suggestion[]} */
let shown = [];
let place = -1;

Object.assign(queryBox, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
queryBox.setAttribute("aria-controls", listbox.id);

export const isOpen = () => !popup.hidden;

export const first = () => shown[0];

/** @returns {Suggestion | undefined} */
export const chosen = () => shown[place];

/**
 * @param {Suggestion[]} suggestions
 * @param {string} note
 */
export function show(suggestions, note) {
  // An answer that comes between an arrow and Enter must not change what Enter does.
  const was = chosen();
  shown = suggestions;
  listbox.replaceChildren(...suggestions.map(option));
  listbox.scrollTop = 0;
  choose(suggestions.findIndex(({ kind, label }) => kind === was?.kind && label === was.label));
  find(popup, "#suggestion-note", HTMLElement).textContent = note;
  popup.hidden = suggestions.length === 0;
  queryBox.ariaExpanded = String(isOpen());
  status.textContent = isOpen() ? `Suggestions: ${suggestions.length}` : "";
}

export const close = () => show([], "");

/**
 * Chooses the next entry or the one before. Past either end, and for a step of 0, none is chosen.
 * @param {number} step
 */
export function move(step) {
  const places = shown.length + 1;
  choose(step === 0 ? -1 : ((place + 1 + step + places) % places) - 1);
}

/** @param {number} next */
function choose(next) {
  place = next;
  [...listbox.children].forEach((entry, i) => (entry.ariaSelected = String(i === place)));
  const entry = listbox.children[place];
  if (entry) queryBox.setAttribute("aria-activedescendant", entry.id);
  else queryBox.removeAttribute("aria-activedescendant");
  entry?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Suggestion} suggestion
 * @param {number} i
 */
function option({ kind, label, detail }, i) {
  const entry = Object.assign(document.createElement("li"), { id: `suggestion-${i}`, className: "menu-item", role: "option" });
  entry.append(span("kind", kind), span("mono truncate", label || '""'), span("hint number push", detail));
  if (kind === "recent") entry.append(Object.assign(span("forget", "×"), { title: "Forget this search", ariaHidden: "true" }));
  return entry;
}

/**
 * @param {string} className
 * @param {string} textContent
 */
const span = (className, textContent) => Object.assign(document.createElement("span"), { className, textContent });

/**
 * @param {(suggestion: Suggestion) => void} pick
 * @param {(suggestion: Suggestion) => void} forget
 */
export function onClick(pick, forget) {
  popup.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would lose the focus
  listbox.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const suggestion = shown[[...listbox.children].findIndex((entry) => entry.contains(target))];
    if (suggestion) (target.matches(".forget") ? forget : pick)(suggestion);
  });
}
