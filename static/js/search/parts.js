// Fetches the parts that would hold up the rows, once those are shown. Each announces itself with a bubbling "part" event.
import { fetchFragment, problemNotice } from "./fragments.js";
import { currentSignal, page, shownURL } from "./navigation.js";

/** @param {HTMLElement} waiting */
export async function loadPart(waiting) {
  const signal = currentSignal();
  const name = waiting.dataset.part ?? "";
  delete waiting.dataset.part;
  try {
    const part = await fetchFragment(shownURL(), `#part-${name}`, { part: name }, signal);
    waiting.replaceWith(part);
    part.dispatchEvent(new Event("part", { bubbles: true }));
  } catch (error) {
    if (signal.aborted) return;
    waiting.ariaBusy = null;
    waiting.replaceChildren(problemNotice(error));
  }
}

/** Loads the parts that are waiting, but not those in something closed or hidden. */
export function loadParts() {
  for (const waiting of page.querySelectorAll("[data-part]")) {
    if (waiting instanceof HTMLElement && waiting.checkVisibility()) loadPart(waiting);
  }
}

page.addEventListener("shown", loadParts);
page.addEventListener("toggle", loadParts, { capture: true });
loadParts();
