// Takes the search along to other tables. That loads a new page, since a dropped file has to follow.
import { on } from "../dom.js";
import "./choices.js";
import { queryBox, shownURL } from "./navigation.js";

/** @param {string[]} tables those to name in the parameters */
function carried(tables) {
  const { searchParams } = shownURL();
  for (const name of ["table", "domain", "cursor", "q", "view_as"]) searchParams.delete(name);
  for (const table of tables) searchParams.append("table", table);
  if (queryBox.value) searchParams.set("q", queryBox.value);
  return searchParams.toString();
}

for (const type of /** @type {const} */ (["pointerdown", "click"])) {
  on(type, "a[data-table]", (link) => {
    if (link instanceof HTMLAnchorElement) link.search = carried(new URLSearchParams(link.search).getAll("table"));
  });
}

on("submit", "#tables-form", (form, event) => {
  if (!(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  location.assign(`${form.action}?${carried(new FormData(form).getAll("table").map(String))}`);
});
