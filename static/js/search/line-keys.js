// The keys that move through a list of lines, and act on the one that has the focus.
import { copyText } from "../clipboard.js";
import { isTyping } from "../dom.js";

document.addEventListener("keydown", (event) => {
  if (isTyping(event) || !(event.target instanceof Element)) return;
  const row = event.target.closest(".line-fields")?.previousElementSibling ?? event.target.closest(".line");
  const step = { j: 1, k: -1 }[event.key] ?? (event.target.matches(".line a") && { ArrowDown: 1, ArrowUp: -1 }[event.key]);
  const selector = { c: ".to-context", t: ".to-trace", y: ".time a" }[event.key];
  const link = selector && row?.querySelector(selector);
  if (step) moveFrom(row, step);
  else if (!(link instanceof HTMLAnchorElement)) return;
  else if (event.key === "y") copyText(link.href, link);
  else link.click();
  event.preventDefault();
});

/**
 * Moves along the rows, or to the first one in view if the focus is on none.
 * @param {Element | null} row
 * @param {number} step
 */
function moveFrom(row, step) {
  const rows = [...document.querySelectorAll(".line")];
  const headEnd = document.querySelector(".lines th")?.getBoundingClientRect().bottom ?? 0;
  const barsEnd = document.querySelector(".search-toolbar")?.getBoundingClientRect().bottom ?? 0;
  const inView = (/** @type {Element} */ other) => other.getBoundingClientRect().top >= Math.max(headEnd, barsEnd, 0) - 1;
  (row ? rows[rows.indexOf(row) + step] : rows.find(inView))?.querySelector("a")?.focus();
}
