// Reads a tail's events, and connects again from where it was. EventSource would hide what this needs:
// the place while no line comes, the signs of life, and the reason for a refusal.

/** The server sends something every ten seconds. */
const longestSilence = 45_000;
const startingLines = 100;
/** The server skips what is more than this behind, so a flood costs neither side much. */
const backlog = 3000;

/**
 * @typedef {object} Listener
 * @property {(state: "live" | "reconnecting" | "stopped", problem?: string) => void} state
 * @property {(html: string) => void} line
 * @property {(count: number) => void} skipped
 */

export class TailStream {
  #place = "";
  #run = new AbortController();

  /**
   * @param {string} address
   * @param {Listener} listener
   */
  constructor(address, listener) {
    this.address = address;
    this.listener = listener;
  }

  /** Gives up the connection. The lines wait on the server until the next start. */
  stop() {
    this.#run.abort();
  }

  async start() {
    this.stop();
    const { signal } = (this.#run = new AbortController());
    for (let wait = 250; !signal.aborted; wait = Math.min(2 * wait, 5000)) {
      const started = performance.now();
      const problem = await this.#read(signal).catch(() => undefined);
      if (signal.aborted) return;
      if (problem && problem.status < 500 && problem.status !== 429) return this.listener.state("stopped", problem.detail);
      this.listener.state("reconnecting", problem?.detail);
      if (performance.now() - started > 5000) wait = 250;
      await new Promise((resolve) => setTimeout(resolve, wait));
    }
  }

  /**
   * Reads one connection to its end.
   * @param {AbortSignal} signal
   * @returns {Promise<{status: number, detail: string} | undefined>} the server's problem, if it gave one
   */
  async #read(signal) {
    const url = new URL(this.address, location.href);
    for (const [name, value] of Object.entries({ last: startingLines, backlog, resume: this.#place })) url.searchParams.set(name, String(value));
    const silent = new AbortController();
    const watch = () => setTimeout(() => silent.abort(), longestSilence);
    let watchdog = watch();
    try {
      const response = await fetch(url, { signal: AbortSignal.any([signal, silent.signal]), headers: { Accept: "text/event-stream, application/problem+json" } });
      if (!response.ok || !response.body) return await response.json();
      this.listener.state("live");
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let rest = ""; ; ) {
        const { done, value } = await reader.read();
        if (done || signal.aborted) return;
        clearTimeout(watchdog);
        watchdog = watch();
        const events = (rest + value).split("\n\n");
        rest = events.pop() ?? "";
        for (const { name, id, data } of events.map(parseEvent)) {
          if (name === "problem") return JSON.parse(data);
          if (name === "skipped") this.listener.skipped(JSON.parse(data).skipped);
          else if (data) this.listener.line(data);
          this.#place = id || this.#place;
        }
      }
    } finally {
      clearTimeout(watchdog);
    }
  }
}

/** @param {string} text */
function parseEvent(text) {
  const lines = text.split("\n");
  /** @param {string} prefix */
  const field = (prefix) => lines.filter((line) => line.startsWith(prefix)).map((line) => line.slice(prefix.length)).join("\n");
  return { name: field("event: "), id: field("id: "), data: field("data: ") };
}
