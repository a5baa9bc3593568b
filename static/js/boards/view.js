// Changes a board's view in place, keeps the address in step, and refreshes it while the tab is seen.
import { find, isTyping, on, opensElsewhere } from "../dom.js";
import { fetchFragment, problemNotice } from "../search/fragments.js";
import { allPanels, placePanels } from "./grid.js";
import { isReading, readPanels } from "./panels.js";

export const board = find(document, "#board", HTMLElement);
export const form = find(board, "#board-form", HTMLFormElement);

let request = new AbortController();
let timer = 0;
let shownAt = Date.now();
let holds = 0;
let lastKey = "";

/** @param {string} text */
export const announce = (text) => (find(board, "#board-status", HTMLElement).textContent = text);

/** @param {unknown} error */
export const complain = (error) => find(board, "#board-notices", HTMLElement).replaceChildren(problemNotice(error));

/** Keeps the board from refreshing until what it returns is called. */
export function holdRefresh() {
  holds++;
  return () => void holds--;
}

/**
 * @param {HTMLElement} fresh
 * @param {boolean} quietly leaves the toolbar alone, as the viewer may be typing in it
 */
function swapRegions(fresh, quietly) {
  const focused = document.activeElement?.id;
  const variables = fresh.dataset.version === board.dataset.version ? "" : "#board-variables, ";
  for (const region of fresh.querySelectorAll(`${variables}[data-region]`)) {
    const shown = document.getElementById(region.id);
    const inUse = shown?.matches(".variable[open]") || (quietly && (shown?.closest("form") || shown?.querySelector("[open]")));
    if (inUse && shown && region instanceof HTMLElement) Object.assign(shown.dataset, region.dataset);
    else if (shown !== region) shown?.replaceWith(region);
  }
  if (focused && document.activeElement?.id !== focused) {
    const twin = document.getElementById(focused);
    twin?.focus({ preventScroll: true });
    if (twin instanceof HTMLInputElement) twin.setSelectionRange(twin.value.length, twin.value.length);
  }
}

/**
 * Keeps the panels that are shown, so that nothing flickers, unless the board has changed.
 * @param {HTMLElement} fresh
 */
function swapPanels(fresh) {
  const [shown, panels] = [find(board, "#panels", HTMLElement), find(fresh, "#panels", HTMLElement)];
  if (fresh.dataset.version !== board.dataset.version || panels.dataset.key !== shown.dataset.key) {
    shown.replaceWith(panels);
    return placePanels();
  }
  for (const panel of allPanels()) {
    const twin = find(panels, `#${CSS.escape(panel.id)}`, HTMLElement);
    panel.dataset.source = twin.dataset.source ?? "";
    // Its links carry the view.
    panel.querySelector("details:not([open]) > .popover")?.replaceWith(find(twin, ".popover", HTMLElement));
  }
}

/**
 * @param {string | URL} address
 * @param {"push" | "replace" | "refresh"} manner
 */
export async function show(address, manner) {
  request.abort();
  const { signal } = (request = new AbortController());
  try {
    const fresh = await fetchFragment(address, "#board", {}, signal);
    swapRegions(fresh, manner === "refresh");
    swapPanels(fresh);
    Object.assign(board.dataset, fresh.dataset);
    const isNew = manner === "push" && new URL(board.dataset.url ?? "", location.href).href !== location.href;
    history[isNew ? "pushState" : "replaceState"](null, "", board.dataset.url);
    readPanels(allPanels(), manner === "refresh");
  } catch (error) {
    if (signal.aborted) return;
    complain(error);
  }
  shownAt = Date.now();
  schedule();
}

/** A hidden tab sets no timer, and catches up when it is seen again. A slow board finishes before it starts over. */
function schedule() {
  clearTimeout(timer);
  const every = 1000 * Number(board.dataset.refresh);
  if (!every || document.hidden) return;
  const wait = Math.max(shownAt + every - Date.now(), 0);
  timer = setTimeout(function refresh() {
    if (holds > 0 || isReading()) timer = setTimeout(refresh, 1000);
    else show(location.href, "refresh");
  }, wait);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const parameters = new URLSearchParams();
  for (const [name, value] of new FormData(form)) parameters.append(name, String(value));
  show(`${form.action}?${parameters}`, "push");
});

on("change", ".board-modes select", () => form.requestSubmit());

on("click", "#board a[data-search]", (link, event) => {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  link.closest("details")?.removeAttribute("open");
  show(link.getAttribute("href") ?? "", "push");
});

// This comes before the shell's own keys, so that Escape closes a menu and nothing more.
document.addEventListener("keydown", (event) => {
  if (isTyping(event) || board.querySelector("details[open]")) return;
  const target = board.querySelector(event.key === "/" ? "#board-query" : `:is(a, button, summary)[data-key="${CSS.escape(event.key)}"]`);
  const afterG = lastKey === "g";
  lastKey = event.key;
  if (!(target instanceof HTMLElement) || afterG) return;
  event.preventDefault();
  target.focus();
  target.click();
}, { capture: true });

addEventListener("popstate", () => show(location.href, "replace"));
document.addEventListener("visibilitychange", schedule);

placePanels();
readPanels(allPanels(), false);
schedule();
