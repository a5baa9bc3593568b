// Keeps the list of erasures current while one runs.
const pollMilliseconds = 2000;

async function follow() {
  const shown = document.querySelector("#erasures[data-running]");
  if (!shown) return;
  // After a failure the list stays as it is, until the next try.
  const html = await fetch(location.pathname).then((answer) => answer.text()).catch(() => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#erasures");
  if (fresh && !fresh.isEqualNode(shown)) shown.replaceWith(fresh);
  setTimeout(follow, pollMilliseconds);
}

setTimeout(follow, pollMilliseconds);
