/**
 * Finds an element that the page is known to hold.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * Handles an event on whatever matches selector, now or later.
 * @template {keyof DocumentEventMap} K
 * @param {K} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[K]) => void} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element instanceof HTMLElement) handle(element, event);
  });
}

/**
 * Reports whether a key press is text, or the browser's, or already taken, and so no shortcut.
 * @param {KeyboardEvent} event
 */
export function isTyping(event) {
  const inField = event.target instanceof Element && event.target.closest("input, textarea, select") !== null;
  return inField || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
}

/**
 * Reports whether a click asks for a new tab or window, which is left to the browser.
 * @param {MouseEvent} event
 */
export const opensElsewhere = (event) => event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
