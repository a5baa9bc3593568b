// The toolbar's menu of saved searches.
import { find, on } from "../dom.js";
import { page } from "./navigation.js";
import "./saved-dialog.js";

const menu = find(page, "#saved-menu", HTMLDetailsElement);
const items = () => [...menu.querySelectorAll(".saved-item")].filter((item) => item instanceof HTMLElement);

on("input", "#saved-finder", (finder) => {
  const wanted = finder instanceof HTMLInputElement ? finder.value.trim().toLowerCase() : "";
  for (const item of items()) item.hidden = !`${item.textContent} ${item.title}`.toLowerCase().includes(wanted);
});

on("keydown", "#saved-finder", (_, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault(); // it would run the search
  items().find((item) => !item.hidden)?.click();
});

// Saving leads here, and the open menu shows the search in its place.
if (location.hash === `#${menu.id}`) {
  history.replaceState(null, "", location.pathname + location.search);
  menu.open = true;
}
