// Keeps the DDL preview current.
import { find } from "./dom.js";

const form = find(document, "#new-table", HTMLFormElement);

find(form, "#zones", HTMLDataListElement).append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));

let timer = 0;
let latest = new AbortController();

function schedulePreview() {
  clearTimeout(timer);
  timer = setTimeout(preview, 150);
}

async function preview() {
  latest.abort();
  latest = new AbortController();
  const body = new URLSearchParams({ preview: "true" });
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  const shown = find(form, "#preview", HTMLElement);
  try {
    const answer = await fetch(form.action, { method: "POST", body, signal: latest.signal });
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    shown.replaceWith(find(page, "#preview", HTMLElement));
  } catch (error) {
    if (/** @type {Error} */ (error).name !== "AbortError") shown.textContent = "The preview could not be fetched. It is tried again as you type.";
  }
}

form.addEventListener("input", schedulePreview);
