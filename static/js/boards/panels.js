// Reads each panel on its own, a few at a time, and only once it is near the window.
import { find } from "../dom.js";
import { fetchFragment } from "../search/fragments.js";

// A browser has six connections to a server, and the viewer's next click needs one.
const atOnce = 4;
const mostTries = 4;
const longestWaitSeconds = 15;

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
  const body = await fetchBody(panel.dataset.source ?? "", signal);
  if (signal.aborted) return;
  panel.ariaBusy = null;
  const shown = find(panel, ".panel-body", HTMLElement);
  const { scrollTop = 0, scrollLeft = 0 } = shown.querySelector(".panel-scroll") ?? {};
  const focused = stops(shown).indexOf(/** @type {HTMLElement} */ (document.activeElement));
  shown.replaceWith(body);
  body.querySelector(".panel-scroll")?.scrollTo(scrollLeft, scrollTop);
  stops(body)[focused]?.focus({ preventScroll: true });
}

/**
 * Asks again when the server says so. The panel keeps its turn meanwhile, so that the whole board slows down.
 * @param {string} source
 * @param {AbortSignal} signal
 */
async function fetchBody(source, signal) {
  for (let tries = 1; ; tries++) {
    let seconds = 0;
    const body = await fetchFragment(source, ".panel-body", {}, signal, ({ headers }) => (seconds = Number(headers.get("Retry-After")))).catch(failure);
    if (!seconds || seconds > longestWaitSeconds || tries === mostTries || signal.aborted) return body;
    await new Promise((resume) => {
      // Panels that were refused together do not come back together.
      setTimeout(resume, 1000 * (seconds + Math.random() / 2));
      signal.addEventListener("abort", resume, { once: true });
    });
  }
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
