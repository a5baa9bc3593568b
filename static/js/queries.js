// Keeps the list of running queries current.
const pollMilliseconds = 2000;

async function follow() {
  // After a failure the list stays as it is, until the next try.
  const html = document.hidden ? "" : await fetch("/queries").then((answer) => answer.text()).catch(() => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("#running");
  // A row must not move from under the pointer or the focus, or the wrong query is stopped.
  if (fresh && !document.querySelector("#running .actions:is(:hover, :focus-within)")) {
    document.querySelector("#running")?.replaceWith(fresh);
  }
  setTimeout(follow, pollMilliseconds);
}

if (document.querySelector("#running")) setTimeout(follow, pollMilliseconds);
