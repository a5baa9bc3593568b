// Opens a row to all its fields. They are fetched then, which keeps a page of rows light. Any page with a list of lines can use this.
import { find, on, opensElsewhere } from "../dom.js";
import { fetchFragment, problemNotice } from "./fragments.js";

on("click", ".line", (row, event) => {
  const control = event.target instanceof Element && event.target.closest("a, button");
  const isForRow = control ? control.matches(".time a") : getSelection()?.isCollapsed !== false;
  if (!isForRow || opensElsewhere(event)) return;
  event.preventDefault();
  toggleLine(row);
});

/** @param {Element} row */
async function toggleLine(row) {
  const link = find(row, ".time a", HTMLAnchorElement);
  const opens = row.classList.toggle("open");
  link.ariaExpanded = String(opens);
  if (!opens) return row.nextElementSibling?.remove();

  const detail = document.createElement("tr");
  detail.className = "line-fields";
  const cell = detail.insertCell();
  cell.colSpan = row.children.length;
  row.after(detail);
  cell.append(await fetchDetail(link, ""));
}

/** The permanent links of the lines that are open. */
export const openLinks = () => [...document.querySelectorAll(".line.open .time a")].map((link) => link.getAttribute("href"));

/** @param {(string | null)[]} links */
export function reopenLines(links) {
  for (const row of document.querySelectorAll(".line:not(.open)")) {
    if (links.includes(find(row, ".time a", Element).getAttribute("href"))) toggleLine(row);
  }
}

on("click", ".all-fields", async (link, event) => {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  link.closest(".line-detail")?.replaceWith(await fetchDetail(link, "fields"));
});

/**
 * @param {Element} link the line's permanent link
 * @param {"" | "fields"} part whether to have the first fields, or all
 */
function fetchDetail(link, part) {
  const manner = link.closest(".lines")?.getAttribute("data-manner") ?? "";
  return fetchFragment(`${link.getAttribute("href")}&${manner}`, ".line-detail", { part }).catch(problemNotice);
}
