// Adds tooltips, and zooming or selecting a spike by a drag, to the histogram. Its bars are links already.
import { find } from "../dom.js";
import { page, queryBox, show, shownURL } from "./navigation.js";

// A shorter movement, in pixels, is a click.
const leastDrag = 6;

function enhance() {
  const plot = page.querySelector(".plot");
  if (!(plot instanceof SVGSVGElement)) return;
  addTooltips(plot);
  addBrush(plot);
}

/** @param {SVGSVGElement} plot */
function addTooltips(plot) {
  const tooltip = find(page, ".tooltip", HTMLElement);
  // The browser's own tooltip would come up over this one.
  for (const title of plot.querySelectorAll("title")) {
    title.parentElement?.setAttribute("aria-label", title.textContent ?? "");
    title.remove();
  }
  /** @param {Event} event */
  const point = (event) => {
    const bar = event.target instanceof Element && event.target.closest(".bar");
    tooltip.hidden = !bar;
    if (!bar) return;
    tooltip.replaceChildren(...describe(bar));
    const slot = bar.getBoundingClientRect();
    const frame = find(page, ".histogram", HTMLElement).getBoundingClientRect();
    const fitsRight = slot.right + tooltip.offsetWidth + 16 < frame.right;
    const left = fitsRight ? slot.right + 8 : slot.left - 8 - tooltip.offsetWidth;
    tooltip.style.left = `${Math.max(left - frame.left, 0)}px`;
  };
  plot.addEventListener("pointerover", point);
  page.querySelector(".histogram")?.addEventListener("focusin", point);
  plot.addEventListener("pointerleave", () => (tooltip.hidden = true));
  page.querySelector(".histogram")?.addEventListener("focusout", () => (tooltip.hidden = true));
}

/** @param {Element} bar */
function describe(bar) {
  const segments = [...bar.querySelectorAll("[data-series]")].reverse();
  const countOf = (/** @type {Element} */ segment) => Number(segment.getAttribute("data-count"));
  const heading = document.createElement("strong");
  heading.textContent = bar.getAttribute("data-when");
  const rows = segments.map((segment) =>
    tooltipRow(segment.getAttribute("data-series") ?? "", countOf(segment), `series ${segment.getAttribute("class")}`));
  if (rows.length > 1) rows.push(tooltipRow("all", segments.reduce((sum, segment) => sum + countOf(segment), 0), "total"));
  return [heading, ...rows];
}

/**
 * @param {string} label
 * @param {number} count
 * @param {string} className
 */
function tooltipRow(label, count, className) {
  const row = Object.assign(document.createElement("div"), { className });
  row.append(label, Object.assign(document.createElement("span"), { className: "push number", textContent: count.toLocaleString("en") }));
  return row;
}

/** @param {SVGSVGElement} plot */
function addBrush(plot) {
  const brush = find(plot, ".brush", SVGRectElement);
  /** @type {number | null} */
  let pressedAt = null;

  /**
   * The selected part of the plot, from 0 to 1.
   * @param {number} startX
   * @param {number} endX
   */
  const selection = (startX, endX) => {
    const { left, width } = plot.getBoundingClientRect();
    return [startX, endX].map((x) => Math.min(Math.max((x - left) / width, 0), 1)).sort((a, b) => a - b);
  };

  plot.addEventListener("dragstart", (event) => event.preventDefault());
  plot.addEventListener("pointerdown", (event) => (pressedAt = event.button === 0 ? event.clientX : null));
  plot.addEventListener("pointermove", (event) => {
    if (pressedAt === null || event.buttons === 0) return;
    if (!plot.hasPointerCapture(event.pointerId) && Math.abs(event.clientX - pressedAt) < leastDrag) return;
    // With the pointer captured, the click that ends the drag goes to the plot and not to a bar.
    plot.setPointerCapture(event.pointerId);
    const [start, end] = selection(pressedAt, event.clientX);
    brush.setAttribute("x", `${100 * start}%`);
    brush.setAttribute("width", `${100 * (end - start)}%`);
  });
  plot.addEventListener("pointerup", (event) => {
    if (pressedAt !== null && Math.abs(event.clientX - pressedAt) >= leastDrag) choose(plot, selection(pressedAt, event.clientX));
    else brush.removeAttribute("width");
    pressedAt = null;
  });
  plot.addEventListener("pointercancel", () => {
    brush.removeAttribute("width");
    pressedAt = null;
  });
}

/**
 * @param {SVGSVGElement} plot
 * @param {number[]} selection
 */
function choose(plot, selection) {
  const from = Number(plot.dataset.from);
  const [start, end] = selection.map((fraction) => from + fraction * (Number(plot.dataset.to) - from));
  // A drag is not exact, so it may as well give round times.
  const unit = [3_600_000, 60_000, 1000].find((size) => end - start > 30 * size) ?? 1;
  const offset = Number(plot.dataset.offset);
  const round = (/** @type {number} */ time) => Math.floor((time + offset) / unit) * unit - offset;
  const span = [round(start), round(end) + unit];
  const times = "selects" in plot.dataset
    ? { from, to: Number(plot.dataset.to), spike_from: span[0], spike_to: span[1] }
    : { from: span[0], to: span[1] };
  const url = shownURL();
  url.searchParams.set("q", queryBox.value);
  for (const [name, time] of Object.entries(times)) url.searchParams.set(name, new Date(time).toISOString());
  show(url);
}

page.addEventListener("shown", enhance);
page.addEventListener("counted", enhance);
enhance();
