// A long search shows its rows first. This fetches the total and the histogram, and announces them with a "counted" event.
import { find } from "../dom.js";
import { fetchFragment, problemNotice } from "./fragments.js";
import { openLinks, reopenLines } from "./lines.js";
import { currentSignal, page, shownURL } from "./navigation.js";

async function finish() {
  const waiting = page.querySelector("#counting");
  if (!(waiting instanceof HTMLElement)) return;
  const signal = currentSignal();
  const isShort = "short" in waiting.dataset;
  try {
    const whole = await fetchFragment(shownURL(), "#part-count", { part: "count", counting: waiting.dataset.counting ?? "" }, signal);
    const take = (/** @type {string} */ selector) => find(page, selector, Element).replaceWith(find(whole, selector, Element));
    [".search-summary h2", ".search-summary > .muted", ".histogram"].forEach(take);
    if (isShort) {
      const opened = openLinks();
      take(".line-list");
      reopenLines(opened);
    }
    find(page, "#search-status", HTMLElement).textContent = find(page, ".search-summary h2", Element).textContent;
    page.dispatchEvent(new Event("counted"));
  } catch (error) {
    if (signal.aborted) return;
    waiting.ariaBusy = null;
    waiting.replaceChildren(problemNotice(error));
    find(page, ".search-summary h2", Element).textContent = "Not counted";
    if (isShort) find(page, ".lines-end .hint", Element).textContent = "There may be more lines in this range";
  }
}

page.addEventListener("shown", finish);
finish();
