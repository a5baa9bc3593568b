// Adds tooltips and arrow keys to every time chart, and narrows a bucket's link to the series under the pointer.
import { find } from "./dom.js";

/** @typedef {[text: string, base: number, tip: number] | null} Reading the heights are percentages from the top */

/** @param {Event} event */
function slotOf(event) {
  const slot = event.target instanceof Element && event.target.closest(".chart-slot");
  return slot instanceof SVGElement ? slot : null;
}

/**
 * @param {SVGElement} slot
 * @returns {Reading[]}
 */
const readingsOf = (slot) => JSON.parse(slot.dataset.readings ?? "[]");

/**
 * The series that the pointer is on or near, or -1.
 * @param {SVGElement} slot
 * @param {number} clientY
 */
function seriesAt(slot, clientY) {
  const { top, height } = slot.getBoundingClientRect();
  const y = (100 * (clientY - top)) / height;
  const stacked = slot.closest(".stacked") !== null;
  const distances = readingsOf(slot).map((reading) => {
    if (!reading || (stacked && reading[1] === reading[2])) return Infinity;
    return Math.max(Math.min(reading[1], reading[2]) - y, y - Math.max(reading[1], reading[2]), 0);
  });
  const least = Math.min(...distances);
  return least <= (stacked ? 2 : 10) ? distances.indexOf(least) : -1;
}

/**
 * @param {SVGElement} slot
 * @param {number} chosen a series, or -1 for all
 */
function point(slot, chosen) {
  const chart = slot.closest(".chart");
  if (!chart) return;
  // The browser's own tooltip would come up over this one.
  const title = slot.querySelector("title");
  if (title) slot.ariaLabel = title.textContent;
  title?.remove();

  const legend = [...chart.querySelectorAll(".chart-legend > li")];
  const readings = readingsOf(slot);
  slot.dataset.chosen = String(chosen);
  if (slot.hasAttribute("href")) {
    const address = (slot.dataset.address ??= slot.getAttribute("href") ?? "");
    const parameters = legend[chosen]?.getAttribute("data-parameters");
    slot.setAttribute("href", parameters ? address + (address.includes("?") ? "&" : "?") + parameters : address);
  }
  const tooltip = find(chart, ".chart-tooltip", HTMLElement);
  const rows = readings.flatMap((reading, i) => (reading ? [tooltipRow(legend[i], reading[0], i === chosen)] : []));
  tooltip.replaceChildren(element("strong", "", slot.dataset.when), ...(rows.length > 0 ? rows : ["No value"]));
  tooltip.hidden = false;
  const box = slot.getBoundingClientRect();
  const frame = chart.getBoundingClientRect();
  const left = box.right + tooltip.offsetWidth + 16 < frame.right ? box.right + 8 : box.left - 8 - tooltip.offsetWidth;
  tooltip.style.left = `${Math.max(left - frame.left, 0)}px`;

  const cursor = find(chart, ".chart-cursor", SVGElement);
  const plot = find(chart, ".chart-plot", SVGElement).getBoundingClientRect();
  cursor.setAttribute("visibility", readings[chosen] ? "visible" : "hidden");
  cursor.setAttribute("class", `chart-cursor ${legend[chosen]?.className ?? ""}`);
  cursor.setAttribute("cx", String(box.left + box.width / 2 - plot.left));
  cursor.setAttribute("cy", `${readings[chosen]?.[2] ?? 0}%`);
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {string | null} [textContent]
 */
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

/**
 * @param {Element} entry of the legend
 * @param {string} value
 * @param {boolean} chosen
 */
function tooltipRow(entry, value, chosen) {
  const row = element("div", entry.className + (chosen ? " chosen" : ""));
  row.append(element("span", "truncate", entry.textContent), element("span", "push number", value));
  return row;
}

/** @param {Event} event */
function leave(event) {
  const chart = slotOf(event)?.closest(".chart");
  if (!chart) return;
  find(chart, ".chart-tooltip", HTMLElement).hidden = true;
  find(chart, ".chart-cursor", SVGElement).setAttribute("visibility", "hidden");
}

/** @param {PointerEvent} event */
function follow(event) {
  const slot = slotOf(event);
  if (slot) point(slot, seriesAt(slot, event.clientY));
}

document.addEventListener("pointermove", follow);
document.addEventListener("pointerdown", follow);
document.addEventListener("pointerout", leave);
document.addEventListener("focusout", leave);
document.addEventListener("focusin", (event) => {
  const slot = slotOf(event);
  if (slot?.matches(":focus-visible")) point(slot, -1);
});

// Left and right go through time, up and down through the series.
document.addEventListener("keydown", (event) => {
  const slot = slotOf(event);
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!slot || !step || event.altKey) return;
  event.preventDefault();
  const slots = [...(slot.parentElement?.querySelectorAll(".chart-slot") ?? [])];
  const next = slots[slots.indexOf(slot) + step[0]];
  const chosen = Math.min(Math.max(Number(slot.dataset.chosen ?? -1) + step[1], -1), readingsOf(slot).length - 1);
  if (!(next instanceof SVGElement)) return;
  next.focus();
  point(next, chosen);
});
