// Appends the next page of lines as the end of the list comes near.
import { find, on } from "../dom.js";
import { fetchFragment, problemNotice } from "./fragments.js";
import { currentSignal, opensElsewhere, page } from "./navigation.js";

const nearEnd = new IntersectionObserver((entries) => {
  for (const entry of entries) if (entry.isIntersecting) loadMore(entry.target);
}, { rootMargin: "0px 0px 600px" });

function watch() {
  nearEnd.disconnect();
  const link = page.querySelector("#more-lines");
  if (link) nearEnd.observe(link);
}

/** @param {Element} link */
async function loadMore(link) {
  if (link.ariaBusy || page.ariaBusy) return;
  const signal = currentSignal();
  const end = find(page, ".lines-end", HTMLElement);
  link.ariaBusy = "true";
  nearEnd.disconnect();
  end.querySelector(".notice")?.remove();
  try {
    const next = await fetchFragment(link.getAttribute("href") ?? "", ".line-list", { part: "rows" }, signal);
    const rows = find(next, "tbody", HTMLElement);
    const hadFocus = document.activeElement === link;
    find(page, ".lines", HTMLElement).append(rows);
    end.replaceWith(find(next, ".lines-end", HTMLElement));
    if (hadFocus) rows.querySelector("a")?.focus();
    watch();
  } catch (error) {
    // The link stays, for a second try by hand.
    link.ariaBusy = null;
    if (!signal.aborted) end.prepend(problemNotice(error));
  }
}

on("click", "#more-lines", (link, event) => {
  if (opensElsewhere(event)) return;
  event.preventDefault();
  loadMore(link);
});

page.addEventListener("shown", watch);
page.addEventListener("counted", watch);
watch();
