// Runs searches in place, and keeps the address and the history true to what is shown.
import { find, on, opensElsewhere } from "../dom.js";
import { fetchFragment, problemNotice } from "./fragments.js";
import { openLinks, reopenLines } from "./lines.js";

export { opensElsewhere };

export const page = find(document, "#search", HTMLElement);
export const form = find(page, "#search-form", HTMLFormElement);
export const queryBox = find(form, "#search-query", HTMLInputElement);

let latest = new AbortController();

/** A signal that is aborted when the next search starts, for work that belongs to this one. */
export const currentSignal = () => latest.signal;

/** The address of what is shown. */
export const shownURL = () => new URL(page.dataset.url ?? "", location.href);

/**
 * The address that submitting the form leads to.
 * @param {HTMLElement | null} [submitter]
 * @param {HTMLFormElement} [submitted]
 */
export function formURL(submitter, submitted = form) {
  const url = new URL(submitted.action);
  for (const [name, value] of new FormData(submitted, submitter)) url.searchParams.append(name, String(value));
  return url;
}

/**
 * Shows the search at an address. One that is still running is aborted, which cancels its query.
 * @param {URL} url
 * @param {"push" | "replace"} entry what becomes of the history
 */
export async function show(url, entry = "push") {
  latest.abort();
  const { signal } = (latest = new AbortController());
  const typed = queryBox.value;
  page.ariaBusy = "true";
  const next = await fetchFragment(url, "#search", {}, signal).catch(problemNotice);
  if (signal.aborted) return;
  page.ariaBusy = null;
  if (next.id !== page.id) return showFailure(next);

  const isNew = next.dataset.url !== page.dataset.url;
  const isRearranged = isNew && linesOf(next) === linesOf(page);
  const opened = openLinks();
  history[entry === "push" && isNew ? "pushState" : "replaceState"](null, "", next.dataset.url);
  Object.assign(page.dataset, next.dataset);
  document.title = next.dataset.title ?? "";
  swapRegions(next);
  // What was typed during the wait is worth more than the query that ran.
  if (queryBox.value === typed) takeQuery(find(next, "#search-query", HTMLInputElement));
  if (isRearranged) reopenLines(opened);
  else scrollTo({ top: 0 });
  find(page, "#search-status", HTMLElement).textContent = page.querySelector("[data-announce]")?.textContent ?? "";
  page.dispatchEvent(new Event("shown"));
}

/**
 * What decides which lines a page lists, as against how it lays them out.
 * @param {HTMLElement} search
 */
function linesOf(search) {
  const url = new URL(search.dataset.url ?? "", location.href);
  for (const name of ["column", "wrap"]) url.searchParams.delete(name);
  return url.href;
}

/**
 * Replaces the results, which would otherwise pass for the answer to the new search.
 * @param {HTMLElement} notice
 */
function showFailure(notice) {
  const notices = document.createElement("div");
  notices.className = "search-notices";
  notices.append(notice);
  find(page, "#search-results", HTMLElement).replaceChildren(notices);
}

/** @param {HTMLElement} next */
function swapRegions(next) {
  const focused = document.activeElement;
  const opener = focused?.closest(".popover")?.parentElement?.querySelector("summary");
  for (const region of page.querySelectorAll("[data-region]")) {
    // An open list stays, so that several of its boxes can be ticked in a row.
    if (!region.closest("[open] > .popover")) region.replaceWith(find(next, `#${region.id}`, HTMLElement));
  }
  if (!focused || focused.isConnected) return;
  const successor = document.getElementById((opener ?? focused).id) ?? find(page, "#search-results", HTMLElement);
  successor.focus({ preventScroll: true });
}

/** @param {HTMLInputElement} rendered */
function takeQuery(rendered) {
  if (queryBox.value !== rendered.value) queryBox.value = rendered.value;
  queryBox.ariaInvalid = rendered.ariaInvalid;
  pointAtMistake();
}

function pointAtMistake() {
  const position = Number(page.querySelector(".mistake")?.getAttribute("data-position"));
  if (!position) return;
  // The server counts characters, and an input counts UTF-16 units.
  const caret = [...queryBox.value].slice(0, position - 1).join("").length;
  queryBox.focus();
  queryBox.setSelectionRange(caret, caret);
}

function closeMenus() {
  for (const menu of page.querySelectorAll(".dropdown[open]")) {
    if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
    menu.removeAttribute("open");
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  closeMenus();
  show(formURL(event.submitter));
});

// A panel's own form carries the search in hidden inputs.
on("submit", "form[data-search]", (other, event) => {
  if (!(other instanceof HTMLFormElement)) return;
  event.preventDefault();
  const url = formURL(event.submitter, other);
  url.searchParams.set("q", queryBox.value);
  show(url);
});

page.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-search]");
  if (!link || event.defaultPrevented || opensElsewhere(event)) return;
  event.preventDefault();
  const url = new URL(link.getAttribute("href") ?? "", location.href);
  // A link was written before the last keys were typed.
  if (link.getAttribute("data-search") !== "as-is") url.searchParams.set("q", queryBox.value);
  show(url);
  closeMenus();
});

addEventListener("popstate", () => {
  const url = new URL(location.href);
  if (url.hash && url.search === shownURL().search) return; // the skip link
  closeMenus();
  show(url, "replace");
});

pointAtMistake();
