// Reads each panel on its own, a few at a time, and only once it is near the window.
import { find } from "../dom.js";
import { fetchFragment } from "../search/fragments.js";

// A browser has six connections to a server, and the viewer's next click needs one.
const atOnce = 4;

/** @type {Set<HTMLElement>} the panels that have yet to be read for the present view */
const due = new Set();
/** @type {Set<Element>} */
const near = new Set();
let round = new AbortController();
let reading = 0;

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) near[isIntersecting ? "add" : "delete"](target);
    readNext();
  },
  { rootMargin: "600px" },
);

function readNext() {
  for (const panel of due) {
    if (reading === atOnce) return;
    if (!near.has(panel)) continue;
    due.delete(panel);
    reading++;
    read(panel, round.signal).finally(() => {
      reading--;
      readNext();
    });
  }
}

/**
 * @param {HTMLElement} panel
 * @param {AbortSignal} signal
 */
async function read(panel, signal) {
  const body = await fetchFragment(panel.dataset.source ?? "", ".panel-body", {}, signal).catch(failure);
  if (signal.aborted) return;
  panel.ariaBusy = null;
  const shown = find(panel, ".panel-body", HTMLElement);
  const { scrollTop = 0, scrollLeft = 0 } = shown.querySelector(".panel-scroll") ?? {};
  const focused = stops(shown).indexOf(/** @type {HTMLElement} */ (document.activeElement));
  shown.replaceWith(body);
  body.querySelector(".panel-scroll")?.scrollTo(scrollLeft, scrollTop);
  stops(body)[focused]?.focus({ preventScroll: true });
}

/** @param {Element} body */
const stops = (body) => /** @type {HTMLElement[]} */ ([...body.querySelectorAll("a, [tabindex]")]);

/** @param {Error} error */
function failure(error) {
  const body = Object.assign(document.createElement("div"), { className: "panel-body" });
  body.append(Object.assign(document.createElement("p"), { className: "panel-problem", role: "alert", textContent: error.message }));
  return body;
}

/**
 * Drops what is being read, and starts on these panels.
 * @param {HTMLElement[]} panels
 * @param {boolean} quietly leaves them as they look meanwhile
 */
export function readPanels(panels, quietly) {
  round.abort();
  round = new AbortController();
  watcher.disconnect();
  due.clear();
  near.clear();
  for (const panel of panels) {
    if (!panel.dataset.source) panel.ariaBusy = null;
    else {
      if (!quietly) panel.ariaBusy = "true";
      due.add(panel);
      watcher.observe(panel);
    }
  }
}

export const isReading = () => reading > 0;
