/**
 * Posts a form and resolves to the answer's text, or rejects with a sentence for the user.
 * The browser streams the files from disk. It is not fetch, which cannot report an upload's progress.
 * @param {string} url
 * @param {FormData} form
 * @param {(share: number) => void} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export function postForm(url, form, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.setRequestHeader("Accept", "text/html, application/problem+json");
    request.upload.addEventListener("progress", (event) => onProgress(event.loaded / (event.total || 1)));
    request.addEventListener("loadend", () => {
      if (request.status === 200) resolve(request.responseText);
      else reject(new Error(reason(request)));
    });
    signal.addEventListener("abort", () => request.abort());
    request.send(form);
  });
}

/** @param {XMLHttpRequest} request */
function reason(request) {
  if (request.status === 0) {
    return "The upload broke off. Either the connection was lost, or this is a folder or a file that is still being written. For such a file, upload a copy.";
  }
  if (request.getResponseHeader("Content-Type") === "application/problem+json") return JSON.parse(request.responseText).detail;
  return `A proxy in front of Logbay answered with status ${request.status}. It may limit the size or the duration of uploads.`;
}
