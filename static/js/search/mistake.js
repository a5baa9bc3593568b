// Marks a syntax error in the query box, until the text is changed.
import { find } from "../dom.js";
import { page, queryBox, shownURL } from "./navigation.js";

const overlay = find(page, "#query-mark", HTMLElement);
const copy = find(overlay, "span", HTMLElement);

function mark() {
  const position = Number(page.querySelector(".mistake")?.getAttribute("data-position"));
  const failed = shownURL().searchParams.get("q")?.replace(/[\r\n]/g, " ");
  overlay.hidden = !position || queryBox.value !== failed;
  queryBox.ariaInvalid = String(!overlay.hidden);
  if (overlay.hidden) return;
  const characters = [...queryBox.value];
  const marked = Object.assign(document.createElement("mark"), { textContent: characters[position - 1] ?? " " });
  copy.replaceChildren(characters.slice(0, position - 1).join(""), marked);
  align();
  // The caret is put on the mistake, but the box does not scroll to a caret that a script has moved.
  if (marked.offsetLeft > overlay.clientWidth) queryBox.scrollLeft = marked.offsetLeft - overlay.clientWidth / 2;
}

function align() {
  if (overlay.hidden) return;
  const { fontFamily, fontSize, paddingLeft, paddingRight } = getComputedStyle(queryBox);
  const left = queryBox.offsetLeft + queryBox.clientLeft + parseFloat(paddingLeft);
  const width = queryBox.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
  Object.assign(overlay.style, { fontFamily, fontSize, left: `${left}px`, width: `${width}px` });
  copy.style.marginLeft = `${-queryBox.scrollLeft}px`;
}

page.addEventListener("shown", mark);
queryBox.addEventListener("input", mark);
for (const type of ["scroll", "blur"]) queryBox.addEventListener(type, align);
new ResizeObserver(align).observe(queryBox);
mark();
