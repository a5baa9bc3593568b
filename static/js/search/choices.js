// A box above a list of choices narrows it, and Enter there takes the first that is left.
import { on } from "../dom.js";

/** @param {Element} menu */
export function narrow(menu) {
  const finder = menu.querySelector(".choice-finder");
  const wanted = finder instanceof HTMLInputElement ? finder.value.trim().toLowerCase() : "";
  for (const choice of menu.querySelectorAll(".choices > *")) {
    choice.toggleAttribute("hidden", !choice.querySelector("input")?.value.toLowerCase().includes(wanted) && wanted !== "");
  }
}

on("input", ".choice-finder", (finder) => narrow(finder.parentElement ?? finder));

on("keydown", ".choice-finder", (finder, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const choice = finder.parentElement?.querySelector(".choices > :not([hidden])");
  (choice?.querySelector("a") ?? choice?.querySelector("input"))?.click();
});

document.addEventListener("toggle", ({ target: menu }) => {
  const finder = menu instanceof HTMLDetailsElement && menu.querySelector(".choice-finder");
  if (!(finder instanceof HTMLInputElement && menu instanceof HTMLDetailsElement)) return;
  finder.value = "";
  narrow(menu);
  // On a phone the keyboard would cover the list.
  if (menu.open && matchMedia("(pointer: fine)").matches) finder.focus();
}, { capture: true });
