// The domain picker counts its domains when it is opened, and searches as soon as one is ticked.
import { find } from "../dom.js";
import { fetchFragment, problemNotice } from "./fragments.js";
import { formURL, page, show, shownURL } from "./navigation.js";

const picker = find(page, "#domain-picker", HTMLDetailsElement);
const finder = find(picker, "#domain-finder", HTMLInputElement);
const list = () => find(picker, "#domain-list", HTMLElement);
const boxes = () => [...list().querySelectorAll("input")];

let counting = new AbortController();

picker.addEventListener("toggle", async () => {
  counting.abort();
  finder.value = "";
  narrow();
  if (!picker.open) return;
  const { signal } = (counting = new AbortController());
  // On a phone the keyboard would cover the list.
  if (matchMedia("(pointer: fine)").matches) finder.focus();
  try {
    const counted = await fetchFragment(shownURL(), "#domain-list", { part: "domains" }, signal);
    const ticked = boxes().filter((box) => box.checked).map((box) => box.value);
    list().replaceWith(counted);
    for (const box of boxes()) box.checked = ticked.includes(box.value);
    narrow();
  } catch (error) {
    if (!signal.aborted) list().querySelector("[data-waiting]")?.replaceWith(problemNotice(error));
  }
});

function narrow() {
  const wanted = finder.value.trim().toLowerCase();
  for (const box of boxes()) box.parentElement?.toggleAttribute("hidden", !box.value.toLowerCase().includes(wanted));
}

finder.addEventListener("input", narrow);

finder.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  boxes().find((box) => !box.parentElement?.hidden)?.click();
});

picker.addEventListener("change", (event) => {
  if (event.target !== finder) show(formURL());
});

// An open list is not swapped, so it has to be brought up to date.
page.addEventListener("shown", () => {
  const url = shownURL();
  for (const box of boxes()) box.checked = url.searchParams.getAll("domain").includes(box.value);
  url.searchParams.delete("domain");
  find(picker, "#all-domains", HTMLAnchorElement).href = url.href;
});
