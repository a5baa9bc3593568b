// The statements that this user has run in this browser, the latest first.
import { find } from "../dom.js";
import { editor, form, listItem, page, write } from "./editor.js";
import "./run.js";

const most = 50;
const longest = 20_000;
const key = `logbay.sql.${page.dataset.user}`;
const menu = find(form, "#sql-history", HTMLDetailsElement);

/** @typedef {{sql: string, at: number}} Entry */

/** @returns {Entry[]} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "[]").filter((/** @type {Entry} */ entry) => typeof entry.sql === "string");
  } catch {
    return [];
  }
}

/** @param {Entry[]} entries */
function store(entries) {
  try {
    localStorage.setItem(key, JSON.stringify(entries.slice(0, most)));
  } catch {
    // Storage is full or switched off, and the console works without it.
  }
  list();
}

function list() {
  const items = stored().map(({ sql, at }) => {
    const item = listItem(sql, new Date(at).toLocaleString(undefined, { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" }));
    item.addEventListener("click", () => {
      menu.open = false;
      write(sql, 0, editor.value.length);
      form.requestSubmit();
    });
    return item;
  });
  find(menu, "#sql-history-list", HTMLElement).replaceChildren(...items);
}

page.addEventListener("answered", (event) => {
  const sql = /** @type {CustomEvent<string>} */ (event).detail;
  if (sql.length <= longest) store([{ sql, at: Date.now() }, ...stored().filter((entry) => entry.sql !== sql)]);
});
menu.addEventListener("toggle", list);
find(menu, "#sql-history-clear", HTMLElement).addEventListener("click", () => store([]));
