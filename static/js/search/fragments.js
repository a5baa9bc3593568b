/**
 * Fetches a piece of the search page, and returns the element in it that matches selector.
 * Whatever goes wrong is thrown as an Error whose message can be shown.
 * @param {string | URL} address the page that the piece belongs to
 * @param {string} selector
 * @param {Record<string, string>} parameters
 * @param {AbortSignal} [signal]
 * @param {(response: Response) => void} [inspect] sees the status and the headers
 * @returns {Promise<HTMLElement>}
 */
export async function fetchFragment(address, selector, parameters, signal, inspect) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries({ ...parameters, fragment: "true" })) url.searchParams.set(name, value);
  const template = document.createElement("template");
  try {
    const response = await fetch(url, { signal, headers: { Accept: "text/html" } });
    // The session has ended. Reloading leads to the sign-in page, and from there back here.
    if (response.redirected) location.reload();
    inspect?.(response);
    template.innerHTML = await response.text();
  } catch {
    throw new Error("Logbay could not be reached. Check the connection, then try again.");
  }
  const element = template.content.querySelector(selector);
  if (element instanceof HTMLElement) return element;
  const problem = template.content.querySelector("#search-problem, main p");
  throw new Error(problem?.textContent ?? "Logbay gave no answer. Try again.");
}

/**
 * Makes the element that shows a failure.
 * @param {unknown} error
 */
export function problemNotice(error) {
  const notice = document.createElement("p");
  notice.className = "notice error";
  notice.role = "alert";
  notice.textContent = error instanceof Error ? error.message : String(error);
  return notice;
}
