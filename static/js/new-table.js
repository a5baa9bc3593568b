// Keeps the DDL preview current.
import { find } from "./dom.js";
import { previewAsTyped } from "./preview.js";

const form = find(document, "#new-table", HTMLFormElement);

find(form, "#zones", HTMLDataListElement).append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));

previewAsTyped(form, { preview: "true" }, "#preview", (page) => find(form, "#preview", HTMLElement).replaceWith(find(page, "#preview", HTMLElement)));
