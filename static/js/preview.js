import { find } from "./dom.js";

/**
 * Posts a form shortly after each change, and hands over the page that the latest one gets.
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} extra what tells the server to store nothing
 * @param {string} selector of the element that says so if there is no answer
 * @param {(page: Document) => void} show
 */
export function previewAsTyped(form, extra, selector, show) {
  let timer = 0;
  let latest = new AbortController();

  async function preview() {
    latest.abort();
    latest = new AbortController();
    const body = new URLSearchParams(extra);
    for (const [name, value] of new FormData(form)) body.append(name, String(value));
    try {
      const answer = await fetch(form.action, { method: "POST", body, signal: latest.signal });
      show(new DOMParser().parseFromString(await answer.text(), "text/html"));
    } catch (error) {
      if (/** @type {Error} */ (error).name === "AbortError") return;
      find(form, selector, HTMLElement).textContent = "The preview could not be fetched. It is tried again as you type.";
    }
  }

  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(preview, 150);
  });
}
