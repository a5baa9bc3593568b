// Makes the query box a combobox. Nothing is chosen until an arrow is pressed, so typing and Enter work as if it were not one.
import "./mistake.js";
import { complete } from "./completion.js";
import { form, queryBox } from "./navigation.js";
import { forgetSearch, recentSearches } from "./recent.js";
import * as list from "./suggestions.js";

/** How long typing must pause before the server is asked. */
const pause = 60;

let asking = new AbortController();
let timer = 0;
/** Whether the list is the answer to what the box holds now, and not to what it held a key ago. */
let current = false;

function stopAsking() {
  clearTimeout(timer);
  asking.abort();
  current = false;
}

function close() {
  stopAsking();
  list.close();
}

/** Shows the suggestions for the caret, and reports whether they came before anything else happened. */
async function suggest() {
  stopAsking();
  const { signal } = (asking = new AbortController());
  const { suggestions, note } = await complete(queryBox.value, queryBox.selectionEnd ?? 0, signal);
  if (signal.aborted) return false;
  list.show(suggestions, note);
  return (current = true);
}

function showRecent() {
  stopAsking();
  list.show(recentSearches(), "Recent searches. Delete forgets the chosen one.");
  current = true;
}

/** @param {import("./suggestions.js").Suggestion} suggestion */
function accept({ kind, query, start, end, text }) {
  if (queryBox.value !== query) queryBox.value = query;
  queryBox.setSelectionRange(start, end);
  // Unlike setRangeText, this can be undone.
  if (!document.execCommand("insertText", false, text)) queryBox.setRangeText(text, start, end, "end");
  close();
  if (kind === "field" || kind === "operator") suggest();
}

/**
 * Takes a suggestion, and runs it if it is a whole search.
 * @param {import("./suggestions.js").Suggestion} suggestion
 */
function pick(suggestion) {
  accept(suggestion);
  if (suggestion.kind === "recent") form.requestSubmit();
}

/** @param {import("./suggestions.js").Suggestion} suggestion */
function forget(suggestion) {
  forgetSearch(suggestion.text);
  showRecent();
}

/** With nothing chosen, Tab finishes a word that has been begun, and otherwise leaves the box. */
function takeTab() {
  const chosen = list.chosen();
  if (chosen) {
    accept(chosen);
    return true;
  }
  if (!/[^\s(]$/.test(queryBox.value.slice(0, queryBox.selectionEnd ?? 0))) return false;
  const acceptFirst = () => list.first() && accept(list.first());
  if (current) acceptFirst();
  else suggest().then((shown) => shown && acceptFirst());
  return true;
}

/**
 * Reports whether the open list had a use for a key.
 * @param {KeyboardEvent} event
 */
function takeKey({ key, shiftKey }) {
  const chosen = list.chosen();
  if (key === "ArrowDown" || key === "ArrowUp") list.move(key === "ArrowDown" ? 1 : -1);
  else if (key === "Escape") close();
  else if (key === "Enter" && chosen) pick(chosen);
  else if (key === "Delete" && chosen?.kind === "recent") forget(chosen);
  else return key === "Tab" && !shiftKey && takeTab();
  return true;
}

queryBox.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.ctrlKey ? event.key === " " : event.key === "ArrowDown" && !list.isOpen()) {
    if (queryBox.value === "" && !event.ctrlKey && recentSearches().length > 0) showRecent();
    else suggest();
  } else if (!list.isOpen() || event.ctrlKey || event.metaKey || event.altKey || !takeKey(event)) {
    // The caret is about to move.
    if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) close();
    return;
  }
  event.preventDefault();
  event.stopPropagation();
});

queryBox.addEventListener("input", (event) => {
  if (queryBox.value === "") return showRecent();
  const typed = event instanceof InputEvent ? event.data ?? "" : "";
  // The list stays while its word goes on, or it would flicker at each key.
  if (/^[\p{L}\p{N}_.-]$/u.test(typed) && list.first()?.kind !== "recent") list.move(0);
  else list.close();
  stopAsking();
  if (!(event instanceof InputEvent && event.inputType === "insertFromPaste")) timer = setTimeout(suggest, pause);
});

for (const type of ["focus", "click"]) queryBox.addEventListener(type, () => (queryBox.value === "" ? showRecent() : close()));
queryBox.addEventListener("blur", close);
form.addEventListener("submit", close);
addEventListener("popstate", close);
list.onClick(pick, forget);
