// Shows each step's effect as one types.
import { find } from "./dom.js";
import { previewAsTyped } from "./preview.js";

const form = document.querySelector("#pipeline");

if (form instanceof HTMLFormElement) {
  previewAsTyped(form, { do: "preview" }, "#traces", (page) => {
    for (const shown of form.querySelectorAll(".traces details")) {
      page.getElementById(shown.id)?.toggleAttribute("open", shown.hasAttribute("open"));
    }
    for (const shown of form.querySelectorAll("[data-live]")) shown.replaceWith(find(page, `#${shown.id}`, HTMLElement));
  });
}
