/**
 * Copies text, and for a moment sets data-copied on the element that asked for it.
 * @param {string} text
 * @param {HTMLElement} [asker]
 */
export async function copyText(text, asker) {
  await write(text);
  asker?.toggleAttribute("data-copied", true);
  setTimeout(() => asker?.removeAttribute("data-copied"), 1500);
}

/**
 * The clipboard API is missing on plain http, which is how many servers start out.
 * @param {string} text
 */
async function write(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  document.addEventListener("copy", (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }, { once: true });
  document.execCommand("copy");
}
