// Where a board's panels lie.

/** @typedef {{x: number, y: number, w: number, h: number}} Place in columns and rows */

export const columns = 48;

export const allPanels = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#panels > .panel")]);

/**
 * @param {HTMLElement} panel
 * @returns {Place}
 */
export function placeOf(panel) {
  const [x, y, w, h] = (panel.dataset.place ?? "").split(" ").map(Number);
  return { x, y, w, h };
}

/**
 * @param {HTMLElement} panel
 * @param {Place} place
 */
export function put(panel, { x, y, w, h }) {
  panel.dataset.place = [x, y, w, h].join(" ");
  for (const [name, value] of Object.entries({ x: x + 1, y: y + 1, w, h })) panel.style.setProperty(`--${name}`, String(value));
  // A phone has room for two of these side by side.
  panel.classList.toggle("small", w <= columns / 4 && h <= 6);
}

export function placePanels() {
  for (const panel of allPanels()) put(panel, placeOf(panel));
  document.getElementById("panels")?.classList.add("placed");
}

/**
 * Gives one panel a place, and lets all rise as far as they can. Those that it has passed halfway end up above it.
 * @param {Map<HTMLElement, Place>} before
 * @param {HTMLElement} moved
 * @param {Place} wanted
 */
export function settle(before, moved, wanted) {
  const descent = wanted.y > (before.get(moved)?.y ?? 0) ? wanted.h : 0;
  /** @type {(panel: HTMLElement, place: Place) => number} */
  const rank = (panel, place) => {
    if (panel === moved) return wanted.y - 0.25;
    const passed = place.y > (before.get(moved)?.y ?? 0) && wanted.y + descent >= place.y + place.h / 2 && descent > 0;
    return passed ? Math.min(place.y, wanted.y - 0.5) : place.y;
  };
  const all = [...before].map(([panel, place]) => ({ panel, was: place.y, place: { ...(panel === moved ? wanted : place) }, rank: rank(panel, place) }));
  /** @type {Place[]} */
  const placed = [];
  for (const { panel, place } of all.sort((a, b) => a.rank - b.rank || a.was - b.was)) {
    const above = placed.filter(({ x, w }) => x < place.x + place.w && place.x < x + w);
    place.y = Math.max(0, ...above.map(({ y, h }) => y + h));
    placed.push(place);
    put(panel, place);
  }
}
