// The searches that this user has made in this browser, the latest first.
import { find } from "../dom.js";
import { page, shownURL } from "./navigation.js";

const most = 12;
const longest = 4096;
const key = `logbay.recent.${find(page, "#suggestions", HTMLElement).dataset.user}`;

/** @returns {string[]} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "[]").filter((/** @type {unknown} */ query) => typeof query === "string");
  } catch {
    return [];
  }
}

/** @param {string[]} queries */
function store(queries) {
  try {
    localStorage.setItem(key, JSON.stringify(queries.slice(0, most)));
  } catch {
    // Storage is full or switched off, and searching works without it.
  }
}

/** @returns {import("./suggestions.js").Suggestion[]} */
export const recentSearches = () => stored().map((text) => ({ kind: "recent", label: text, detail: "", text, query: "", start: 0, end: 0 }));

/** @param {string} query */
export const forgetSearch = (query) => store(stored().filter((other) => other !== query));

function remember() {
  const query = shownURL().searchParams.get("q")?.trim();
  if (query && query.length <= longest && !page.querySelector("#search-problem")) store([...new Set([query, ...stored()])]);
}

page.addEventListener("shown", remember);
remember();
