import { find } from "./dom.js";

/**
 * Makes the whole window take files. Dragged text and links are left alone.
 * @param {(files: File[]) => void} take
 */
export function watchDrops(take) {
  const hint = find(document, "#drop-hint", HTMLElement);
  // Moving from one element to the next enters the new one before it leaves the old.
  let depth = 0;

  for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      depth = { dragenter: depth + 1, dragover: depth, dragleave: Math.max(depth - 1, 0), drop: 0 }[type];
      hint.hidden = depth === 0;
      if (type === "drop") take([...event.dataTransfer.files]);
    });
  }
}
