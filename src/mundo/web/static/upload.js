// Sends a job's files with a progress bar, and shows a refusal without losing the files that were chosen.
"use strict";
for (const form of document.querySelectorAll("form.job")) {
  const [error, button, bar] = [".error", "button", "progress"].map((part) => form.querySelector(part));

  function settle(message) {
    error.textContent = message;
    error.hidden = !message;
    button.disabled = false;
    bar.hidden = true;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = new FormData(form);
    const size = [...fields.values()].reduce((sum, value) => sum + (value.size ?? 0), 0);
    if (size > Number(form.dataset.limit)) return settle(form.dataset.tooLarge);

    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { max: total, value: loaded });
    request.onerror = () => settle("The server did not answer. Is it still running?");
    request.onload = () => {
      settle(request.status === 200 ? "" : request.responseText);
      if (request.status === 200) location.assign(request.responseURL);
    };
    [error.hidden, button.disabled, bar.hidden] = [true, true, false];
    request.open("POST", form.action);
    request.send(fields);
  });
}
