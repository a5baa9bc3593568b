// The live tail. Pausing closes the connection and resuming goes on from the same place, so nothing piles up here.
import { find } from "../dom.js";
import { currentSignal, page } from "./navigation.js";
import { TailList } from "./tail-list.js";
import { TailStream } from "./tail-stream.js";

const labels = { connecting: "Connecting…", live: "Live", reconnecting: "Reconnecting…", paused: "Paused", stopped: "Stopped" };
const paintInterval = 100;
const rateSeconds = 5;

/** @param {number} count */
const lines = (count) => `${count.toLocaleString("en", { maximumFractionDigits: count < 10 ? 1 : 0 })} ${count === 1 ? "line" : "lines"}`;

class Tail {
  /** @type {keyof typeof labels} */
  #state = "connecting";
  /** A pause that the button asked for ends only by the button. */
  #pausedByButton = false;
  /** Any other ends when the reader, having left the end of the list, comes back to it. */
  #leftEnd = false;
  #received = 0;
  #skipped = 0;
  /** @type {number[]} how many lines had arrived at each of the last seconds */
  #totals = [];
  #paintTimer = 0;

  /**
   * @param {HTMLElement} panel
   * @param {AbortSignal} signal ends the tail
   */
  constructor(panel, signal) {
    this.panel = panel;
    this.list = new TailList(this.#element("#tail-lines"));
    this.stream = new TailStream(panel.dataset.stream ?? "", {
      state: (state, problem) => this.#show(state, problem),
      line: (html) => {
        this.#received++;
        this.list.add(html);
        this.#paintSoon();
      },
      skipped: (count) => {
        this.#skipped += count;
        this.list.addGap(`${lines(count)} skipped here, to keep up`);
        this.#paintSoon();
      },
    });
    this.#listen(signal);
    const meter = setInterval(() => this.#measure(), 1000);
    signal.addEventListener("abort", () => {
      clearInterval(meter);
      this.stream.stop();
    });
    this.#connect();
  }

  /** @param {AbortSignal} signal */
  #listen(signal) {
    this.#element("#tail-toggle").addEventListener("click", () => {
      if (this.#isFollowing()) this.#pause(true);
      else this.#resume();
    }, { signal });
    this.list.box.addEventListener("scroll", () => {
      if (this.list.wasScrolledAway()) this.#pause(false);
      if (this.#isFollowing()) return;
      this.list.revealEarlier();
      const isReading = this.#pausedByButton || this.list.body.querySelector(".line.open, :focus");
      if (this.#state === "paused" && this.list.isAtEnd() && !isReading && this.#leftEnd) this.#resume();
      this.#leftEnd = !this.list.isAtEnd();
    }, { signal });
    // A row must stay where it is to be opened, selected or filtered by.
    for (const type of ["pointerdown", "focusin"]) this.list.body.addEventListener(type, () => this.#pause(false), { signal });
    // A browser has six connections for a site, which tabs in the background must not use up.
    document.addEventListener("visibilitychange", () => this.#isFollowing() && this.#connect(), { signal });
  }

  /** @param {string} selector */
  #element(selector) {
    return find(this.panel, selector, HTMLElement);
  }

  #isFollowing() {
    return this.#state !== "paused" && this.#state !== "stopped";
  }

  #connect() {
    this.#show("connecting");
    if (document.hidden) this.stream.stop();
    else this.stream.start();
  }

  /** @param {boolean} byButton */
  #pause(byButton) {
    if (!this.#isFollowing()) return;
    this.#pausedByButton = byButton;
    this.#leftEnd = false;
    this.stream.stop();
    this.#show("paused");
  }

  #resume() {
    this.list.scrollToEnd();
    this.#connect();
    this.#paint();
  }

  /**
   * @param {keyof typeof labels} state
   * @param {string} [problem]
   */
  #show(state, problem = "") {
    if (state === "stopped") this.#paint();
    this.panel.dataset.state = this.#state = state;
    this.#totals = [];
    this.#element("#tail-rate").textContent = "";
    this.#element("#tail-state").textContent = labels[state];
    this.#element("#tail-toggle span").textContent = this.#isFollowing() ? "Pause" : "Resume";
    Object.assign(this.#element("#tail-problem"), { textContent: problem, hidden: !problem });
  }

  #paintSoon() {
    this.#paintTimer ||= setTimeout(() => this.#paint(), paintInterval);
  }

  #paint() {
    this.#paintTimer = 0;
    // The scroll event may come after this, which would have undone the scrolling.
    if (this.list.wasScrolledAway()) this.#pause(false);
    if (!this.#isFollowing()) return;
    this.list.paint();
    this.#element("#tail-count").textContent = this.#received ? lines(this.#received) : "";
    this.#element("#tail-skipped").textContent = this.#skipped ? `${this.#skipped.toLocaleString("en")} skipped` : "";
  }

  /** The first second of a connection is left out: its lines are those that had been waiting. */
  #measure() {
    if (this.#state !== "live") return;
    const total = this.#received + this.#skipped;
    const totals = (this.#totals = [...this.#totals.slice(-rateSeconds), total]);
    if (totals.length > 1) this.#element("#tail-rate").textContent = `${lines((total - totals[0]) / (totals.length - 1))}/s`;
  }
}

function start() {
  const panel = page.querySelector("#tail");
  if (panel instanceof HTMLElement) new Tail(panel, currentSignal());
}

page.addEventListener("shown", start);
start();
