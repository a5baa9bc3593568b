// Lets an editor move and resize panels, with the pointer or the arrow keys, and saves each change.
import { on } from "../dom.js";
import { allPanels, columns, placeOf, settle } from "./grid.js";
import { announce, board, complain, holdRefresh, show } from "./view.js";

const [leastWidth, leastHeight, mostHeight] = [4, 3, 100];
const savePauseMilliseconds = 500;
let saving = Promise.resolve();
let timer = 0;

const places = () => new Map(allPanels().map((panel) => [panel, placeOf(panel)]));
const layout = () => allPanels().map((panel) => panel.dataset.place).join();

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/**
 * @param {import("./grid.js").Place} place
 * @param {number} right
 * @param {number} down
 * @param {boolean} resizing
 */
function changed({ x, y, w, h }, right, down, resizing) {
  if (resizing) return { x, y, w: clamp(w + right, leastWidth, columns - x), h: clamp(h + down, leastHeight, mostHeight) };
  return { x: clamp(x + right, 0, columns - w), y: Math.max(y + down, 0), w, h };
}

/** Stores the places in the version that the page shows, so that another editor's change is refused and not undone. */
async function store() {
  const address = board.dataset.api ?? "";
  const grids = new Map([...places()].map(([panel, place]) => [panel.dataset.id, place]));
  let answer = await fetch(address);
  let stored = await answer.json();
  if (answer.ok) {
    for (const panel of stored.panels) panel.grid = grids.get(panel.id) ?? panel.grid;
    answer = await fetch(address, { method: "PUT", body: JSON.stringify({ ...stored, version: Number(board.dataset.version) }) });
    stored = await answer.json();
  }
  if (!answer.ok) throw new Error(stored.detail);
  board.dataset.version = stored.version;
  for (const input of board.querySelectorAll("input[name=version]")) input.setAttribute("value", stored.version);
  announce("The layout is saved.");
}

function save() {
  const release = holdRefresh();
  saving = saving
    .then(store)
    .catch(async (error) => {
      delete board.dataset.version; // so that the stored layout comes back
      await show(location.href, "replace");
      complain(error instanceof TypeError ? "Logbay could not be reached, so the layout was not saved." : error);
    })
    .finally(release);
}

on("pointerdown", ".panel > header, .corner", (handle, down) => {
  const panel = handle.closest(".panel");
  const onMenu = down.target instanceof Element && down.target.closest("details");
  if (!(panel instanceof HTMLElement) || onMenu || down.button !== 0 || !panel.querySelector(".grip")?.checkVisibility()) return;
  const [before, was, start, release] = [places(), layout(), placeOf(panel), holdRefresh()];
  const cell = { width: (panel.offsetWidth + 8) / start.w, height: (panel.offsetHeight + 8) / start.h };
  const drag = new AbortController();
  handle.setPointerCapture(down.pointerId);
  handle.addEventListener("pointermove", (move) => {
    const [right, below] = [(move.pageX - down.pageX) / cell.width, (move.pageY - down.pageY) / cell.height].map(Math.round);
    if (!right && !below && !panel.classList.contains("moving")) return;
    panel.classList.add("moving");
    settle(before, panel, changed(start, right, below, handle.matches(".corner")));
  }, drag);
  handle.addEventListener("lostpointercapture", () => {
    drag.abort();
    release();
    panel.classList.remove("moving");
    if (layout() !== was) save();
  }, drag);
});

on("keydown", ".grip", (grip, event) => {
  const step = { ArrowLeft: [-2, 0], ArrowRight: [2, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const panel = grip.closest(".panel");
  if (!step || !(panel instanceof HTMLElement)) return;
  event.preventDefault();
  const [before, start] = [places(), placeOf(panel)];
  // Panels rise into any gap, so a move goes on until it has passed a neighbour.
  for (let far = 1; far <= 2 * mostHeight; far++) {
    settle(before, panel, changed(start, step[0], step[1] * far, event.shiftKey));
    if (event.shiftKey || step[1] === 0 || placeOf(panel).y !== start.y) break;
  }
  const { x, y, w, h } = placeOf(panel);
  announce(`Column ${x + 1}, row ${y + 1}, ${w} wide and ${h} high.`);
  grip.scrollIntoView({ block: "nearest" });
  clearTimeout(timer);
  timer = setTimeout(save, savePauseMilliseconds);
});
