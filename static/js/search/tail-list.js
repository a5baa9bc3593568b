// The tail's rows. Only the last few are in the document while it follows, which is what keeps a flood smooth.
// The others are kept as text, and join the document as the reader scrolls up to them.
import { find } from "../dom.js";

const rowsKept = 5000;
const rowsShown = 100;
/** Each step up doubles what is shown, so that the top is a few steps away. */
const mostRevealed = 800;
/** How near an end of the list counts as being there, in pixels. */
const atEnd = 4, nearTop = 600;

export class TailList {
  /** @type {string[]} the HTML of each row, the newest last */
  #rows = [];
  /** How many of the last rows have yet to be painted, and how many before those are in the document. */
  #fresh = 0;
  #shown = 0;
  /** Where the last paint left the scroll position. */
  #pinned = 0;
  #dropped = false;

  /** @param {HTMLElement} box */
  constructor(box) {
    this.box = box;
    this.body = find(box, "tbody", HTMLElement);
  }

  /** @param {string} html */
  add(html) {
    this.#rows.push(html);
    this.#fresh++;
  }

  /** @param {string} text which must need no escaping */
  addGap(text) {
    this.add(`<tr class="tail-gap"><td colspan="${this.box.querySelectorAll("thead th").length}">${text}</td></tr>`);
  }

  /** Shows what was added, and scrolls to it. */
  paint() {
    if (!this.#fresh) return;
    const added = Math.min(this.#fresh, rowsShown);
    for (; this.#shown > rowsShown - added; this.#shown--) {
      this.body.firstElementChild?.remove();
      if (this.body.firstElementChild?.matches(".line-fields")) this.body.firstElementChild.remove();
    }
    this.body.insertAdjacentHTML("beforeend", this.#rows.slice(-added).join(""));
    this.#shown += added;
    this.#fresh = 0;
    if (this.#rows.splice(0, this.#rows.length - rowsKept).length) this.#dropped = true;
    this.#noteDropped();
    this.scrollToEnd();
  }

  #noteDropped() {
    find(this.box, "#tail-dropped", HTMLElement).hidden = !this.#dropped || this.#shown + this.#fresh < this.#rows.length;
  }

  scrollToEnd() {
    this.box.scrollTop = this.box.scrollHeight;
    this.#pinned = this.box.scrollTop;
  }

  isAtEnd() {
    return this.box.scrollHeight - this.box.clientHeight - this.box.scrollTop <= atEnd;
  }

  /** A change of size moves the end away too, but does not move the reader up. */
  wasScrolledAway() {
    return this.box.scrollTop < this.#pinned - atEnd && !this.isAtEnd();
  }

  /** Adds earlier rows once the top is near, without moving what is in view. */
  revealEarlier() {
    const end = this.#rows.length - this.#fresh - this.#shown;
    if (this.box.scrollTop > nearTop || !end) return;
    const earlier = this.#rows.slice(Math.max(0, end - Math.min(this.#shown, mostRevealed)), end);
    const fromEnd = this.box.scrollHeight - this.box.scrollTop;
    this.body.insertAdjacentHTML("afterbegin", earlier.join(""));
    this.#shown += earlier.length;
    this.#noteDropped();
    this.box.scrollTop = this.box.scrollHeight - fromEnd;
  }
}
