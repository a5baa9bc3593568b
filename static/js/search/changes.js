// Shades the span that was chosen for the user, which is not yet known when the histogram is drawn.
import { page } from "./navigation.js";

function shadeChosenSpike() {
  const chosen = page.querySelector("[data-chosen-from]");
  const plot = page.querySelector(".histogram .plot");
  if (!(chosen instanceof HTMLElement && plot instanceof SVGElement) || plot.querySelector(".chosen-spike")) return;
  const start = Number(plot.dataset.from);
  /** @param {string | undefined} time */
  const percent = (time) => (100 * (Number(time) - start)) / (Number(plot.dataset.to) - start);
  const from = percent(chosen.dataset.chosenFrom);
  const shade = document.createElementNS(plot.namespaceURI, "rect");
  shade.setAttribute("class", "chosen-spike");
  shade.setAttribute("x", `${from}%`);
  shade.setAttribute("width", `${percent(chosen.dataset.chosenTo) - from}%`);
  shade.setAttribute("height", "100%");
  plot.append(shade);
}

page.addEventListener("part", shadeChosenSpike);
shadeChosenSpike();
