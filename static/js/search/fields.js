// Fills the side bar after each search. The old list stays until the new one is there, and hands on what was opened.
import { find } from "../dom.js";
import { fetchFragment, problemNotice } from "./fragments.js";
import { currentSignal, page, shownURL } from "./navigation.js";

const sideBar = find(page, "#side-bar", HTMLDetailsElement);
const finder = find(sideBar, "#field-finder", HTMLInputElement);
const list = find(sideBar, "#facets", HTMLElement);
const beside = matchMedia("(width > 1000px)");
const collapsedKey = "logbay-fields-collapsed";

/** The names of the opened fields, those that the present list lacks too. @type {Set<string>} */
const opened = new Set();
/** The ids of links that were clicked while they still led from the search before. @type {string[]} */
const waitingClicks = [];
/** Whether the list belongs to an earlier search. */
let stale = true;
let loading = new AbortController();
let typing = 0;
/** Exact figures read every line, so they are asked for one field at a time. */
let exactQueue = Promise.resolve();

const facets = () => [...list.querySelectorAll("details")];
const hasLines = () => find(sideBar, "#no-fields", HTMLElement).hidden;

async function load() {
  loading.abort();
  const signal = AbortSignal.any([(loading = new AbortController()).signal, currentSignal()]);
  list.hidden = !hasLines();
  if (!sideBar.open || list.hidden) return;
  list.ariaBusy = "true";
  const next = await fetchFragment(shownURL(), "#part-fields", { part: "fields", field: finder.value }, signal).catch(problemNotice);
  if (signal.aborted) return;
  replaceList(next);
  list.ariaBusy = null;
  stale = false;
  document.getElementById(waitingClicks.shift() ?? "")?.click();
}

/** @param {HTMLElement} next */
function replaceList(next) {
  const focused = list.contains(document.activeElement) ? document.activeElement : null;
  const focusID = focused?.id || focused?.closest("details")?.querySelector("summary")?.id;
  for (const facet of next.querySelectorAll("details")) {
    // Opening it asks for its exact figures. Until they come, the last ones hold their place.
    facet.open = opened.has(facet.dataset.field ?? "");
    const last = facet.open && list.querySelector(`#${facet.id} .facet-figures`);
    if (last) find(facet, ".facet-figures", HTMLElement).replaceWith(last.cloneNode(true));
  }
  const { scrollTop } = list;
  list.replaceChildren(next);
  applyFinder();
  list.scrollTop = scrollTop;
  if (focused) (document.getElementById(focusID ?? "") ?? finder).focus({ preventScroll: true });
}

function applyFinder() {
  const text = finder.value.trim().toLowerCase();
  let found = false;
  for (const facet of facets()) {
    const matches = facet.dataset.field?.toLowerCase().includes(text) ?? false;
    facet.parentElement?.toggleAttribute("hidden", !matches);
    found ||= matches;
  }
  list.querySelector("#no-such-field")?.toggleAttribute("hidden", found);
}

/** @param {HTMLDetailsElement} facet */
function askForExact(facet) {
  if ("asked" in facet.dataset) return;
  facet.dataset.asked = "";
  const figures = find(facet, ".facet-figures", HTMLElement);
  const signal = AbortSignal.any([loading.signal, currentSignal()]);
  figures.ariaBusy = "true";
  exactQueue = exactQueue.then(async () => {
    const parameters = { part: "field", field: facet.dataset.field ?? "" };
    const exact = await fetchFragment(shownURL(), "#part-field .facet-figures", parameters, signal).catch(problemNotice);
    if (signal.aborted) return;
    if (figures.contains(document.activeElement)) facet.querySelector("summary")?.focus({ preventScroll: true });
    if (exact.matches(".notice")) {
      figures.ariaBusy = null;
      figures.replaceChildren(exact);
    } else figures.replaceWith(exact);
  });
}

list.addEventListener("toggle", ({ target: facet }) => {
  if (!(facet instanceof HTMLDetailsElement)) return;
  opened[facet.open ? "add" : "delete"](facet.dataset.field ?? "");
  if (facet.open && !stale) askForExact(facet);
}, { capture: true });

list.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-search]");
  if (!link || !(stale || page.ariaBusy) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  waitingClicks.push(link.id);
});

finder.addEventListener("input", () => {
  applyFinder();
  clearTimeout(typing);
  // The server may know fields that the list has left out.
  if (stale || list.querySelector("[data-partial]")) typing = setTimeout(load, 300);
});

finder.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  const first = facets().find((facet) => facet.checkVisibility());
  first?.querySelector("summary")?.focus();
  if (first && event.key === "Enter") first.open = true;
});

sideBar.addEventListener("toggle", () => {
  if (stale) load();
});

find(sideBar, "summary", HTMLElement).addEventListener("click", () => {
  if (beside.matches) localStorage.setItem(collapsedKey, String(sideBar.open));
});

page.addEventListener("shown", () => {
  stale = true;
  load();
});

sideBar.dataset.ready = "";
sideBar.open ||= beside.matches && localStorage.getItem(collapsedKey) !== "true";
