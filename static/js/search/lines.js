// Opens a row to all its fields. They are fetched then, which keeps a page of rows light.
import { find, on } from "../dom.js";
import { fetchFragment, problemNotice } from "./fragments.js";
import { opensElsewhere, shownURL } from "./navigation.js";

on("click", ".line", (row, event) => {
  const control = event.target instanceof Element && event.target.closest("a, button");
  const isSelecting = !control && getSelection()?.isCollapsed === false;
  if (control instanceof HTMLButtonElement || isSelecting || opensElsewhere(event)) return;
  event.preventDefault();
  toggle(row);
});

/** @param {HTMLElement} row */
async function toggle(row) {
  const link = find(row, ".time a", HTMLAnchorElement);
  const opens = row.classList.toggle("open");
  link.ariaExpanded = String(opens);
  if (!opens) return row.nextElementSibling?.remove();

  const detail = document.createElement("tr");
  detail.className = "line-fields";
  const cell = detail.insertCell();
  cell.colSpan = row.children.length;
  row.after(detail);
  cell.append(await fetchDetail(link.href, ""));
}

on("click", ".all-fields", async (link, event) => {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  link.closest(".line-detail")?.replaceWith(await fetchDetail(link.getAttribute("href") ?? "", "fields"));
});

/**
 * @param {string} address
 * @param {"" | "fields"} part whether to have the first fields, or all
 */
function fetchDetail(address, part) {
  const mark = shownURL().searchParams.get("q") ?? "";
  return fetchFragment(address, ".line-detail", { mark, part }).catch(problemNotice);
}
