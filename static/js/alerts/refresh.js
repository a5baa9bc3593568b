// Keeps the elements that have data-refresh current, and says so when it cannot.
import { find } from "../dom.js";

const pollMilliseconds = 10_000;
const stale = find(document, "#stale", HTMLElement);

/**
 * Swaps an element for its newer self, and leaves the focus on the same link or button.
 * @param {Element} shown
 * @param {Element} fresh
 */
function swap(shown, fresh) {
  if (fresh.isEqualNode(shown) || shown.querySelector(":popover-open, :active")) return;
  const focused = shown.contains(document.activeElement) ? document.activeElement : null;
  shown.replaceWith(fresh);
  const name = ["formaction", "href", "popovertarget"].find((each) => focused?.hasAttribute(each));
  const twin = name && fresh.querySelector(`[${name}="${CSS.escape(focused?.getAttribute(name) ?? "")}"]`);
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

async function refresh() {
  if (document.hidden) return;
  try {
    const answer = await fetch(location.href, { signal: AbortSignal.timeout(3 * pollMilliseconds) });
    // The session has ended, or the rule is gone.
    if (answer.redirected || answer.status === 404) return location.reload();
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    stale.hidden = answer.ok;
    for (const shown of document.querySelectorAll("[data-refresh]")) {
      const fresh = page.getElementById(shown.id);
      if (fresh) swap(shown, fresh);
    }
  } catch {
    stale.hidden = false;
  }
}

async function follow() {
  await refresh();
  setTimeout(follow, pollMilliseconds);
}

setTimeout(follow, pollMilliseconds);
document.addEventListener("visibilitychange", refresh);
