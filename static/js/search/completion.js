import { page, shownURL } from "./navigation.js";

/**
 * @typedef {{kind: string, label: string, text: string, start: number, end: number, types?: string[], count?: number, meaning?: string}} Sent
 * @typedef {{suggestions: Sent[], partial: boolean, since?: string}} Answer
 */

/**
 * Asks what could be typed at the caret. A failure gives no suggestions, since the search itself will explain it.
 * @param {string} query
 * @param {number} caret in UTF-16 units
 * @param {AbortSignal} signal
 * @returns {Promise<{suggestions: import("./suggestions.js").Suggestion[], note: string}>}
 */
export async function complete(query, caret, signal) {
  const url = shownURL();
  url.pathname = "/api/v1" + url.pathname.replace(/search$/, "complete");
  url.searchParams.set("q", query);
  // The server counts characters, and an input counts UTF-16 units.
  url.searchParams.set("at", String([...query.slice(0, caret)].length));
  /** @type {Answer | undefined} */
  const answer = await fetch(url, { signal }).then((response) => (response.ok ? response.json() : undefined)).catch(() => undefined);
  if (!answer) return { suggestions: [], note: "" };
  return {
    suggestions: answer.suggestions.map(({ kind, label, text, start, end, types, count, meaning }) => ({
      kind, label, text, query, start: unitsBefore(query, start), end: unitsBefore(query, end),
      detail: meaning ?? types?.join(", ") ?? (count ? count.toLocaleString("en") + (answer.partial ? "+" : "") : ""),
    })),
    note: answer.since ? `From the newest lines, since ${clock(answer.since)}` : "",
  };
}

/**
 * The number of UTF-16 units in the first characters of text.
 * @param {string} text
 * @param {number} characters
 */
const unitsBefore = (text, characters) => [...text].slice(0, characters).join("").length;

/** @param {string} time */
function clock(time) {
  /** @type {Intl.DateTimeFormatOptions} */
  const format = { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  try {
    return new Date(time).toLocaleString("en", { ...format, timeZone: page.dataset.zone });
  } catch {
    return new Date(time).toLocaleString("en", { ...format, timeZoneName: "short" }); // a zone that only the server knows
  }
}
