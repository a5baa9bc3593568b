// The domain picker counts its domains when it is opened, and searches as soon as one is ticked.
import { find } from "../dom.js";
import { narrow } from "./choices.js";
import { fetchFragment, problemNotice } from "./fragments.js";
import { formURL, page, show, shownURL } from "./navigation.js";

const picker = find(page, "#domain-picker", HTMLDetailsElement);
const list = () => find(picker, "#domain-list", HTMLElement);
const boxes = () => [...list().querySelectorAll("input")];

let counting = new AbortController();

picker.addEventListener("toggle", async () => {
  counting.abort();
  if (!picker.open) return;
  const { signal } = (counting = new AbortController());
  try {
    const counted = await fetchFragment(shownURL(), "#domain-list", { part: "domains" }, signal);
    const ticked = boxes().filter((box) => box.checked).map((box) => box.value);
    list().replaceWith(counted);
    for (const box of boxes()) box.checked = ticked.includes(box.value);
    narrow(picker);
  } catch (error) {
    if (!signal.aborted) list().querySelector("[data-waiting]")?.replaceWith(problemNotice(error));
  }
});

picker.addEventListener("change", (event) => {
  if (boxes().some((box) => box === event.target)) show(formURL());
});

// An open list is not swapped, so it has to be brought up to date.
page.addEventListener("shown", () => {
  const url = shownURL();
  for (const box of boxes()) box.checked = url.searchParams.getAll("domain").includes(box.value);
  url.searchParams.delete("domain");
  find(picker, "#all-domains", HTMLAnchorElement).href = url.href;
});
