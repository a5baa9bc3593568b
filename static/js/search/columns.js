// Reorders the columns by a drag of their heads, and keeps those in view where the table fits the window.
import { on } from "../dom.js";
import { page, queryBox, show, shownURL } from "./navigation.js";

const head = "th[data-column]";

/** @type {string | undefined} */
let dragged;

const shownColumns = () => [...page.querySelectorAll(head)].map((cell) => cell.getAttribute("data-column") ?? "");

on("dragstart", head, (cell, event) => {
  dragged = cell.dataset.column;
  event.dataTransfer?.setData("text/plain", dragged ?? "");
});

on("dragover", head, (cell, event) => {
  if (dragged === undefined || dragged === cell.dataset.column) return;
  event.preventDefault();
  const columns = shownColumns();
  cell.dataset.drop = columns.indexOf(dragged) < columns.indexOf(cell.dataset.column ?? "") ? "after" : "before";
});

on("dragleave", head, (cell) => delete cell.dataset.drop);
document.addEventListener("dragend", () => (dragged = undefined));

on("drop", head, (cell, event) => {
  if (dragged === undefined) return;
  event.preventDefault();
  const columns = shownColumns();
  const place = columns.indexOf(cell.dataset.column ?? "");
  const url = shownURL();
  url.searchParams.delete("column");
  for (const name of columns.filter((other) => other !== dragged).toSpliced(place, 0, dragged)) url.searchParams.append("column", name);
  url.searchParams.set("q", queryBox.value);
  show(url);
});

const sizes = new ResizeObserver(() => {
  const table = page.querySelector(".line-list .lines");
  table?.parentElement?.classList.toggle("fits", table.clientWidth <= table.parentElement.clientWidth);
});

function watchSize() {
  sizes.disconnect();
  for (const element of page.querySelectorAll(".line-list :is(.lines, .lines-frame)")) sizes.observe(element);
}

page.addEventListener("shown", watchSize);
watchSize();
