// Follows a job until it is over, when the same address shows what came of it.
"use strict";
const [step, bar] = [document.getElementById("step"), document.querySelector("progress")];

async function follow() {
  try {
    const answer = await fetch(`${location.pathname}/progress`);
    const job = answer.ok ? await answer.json() : { over: true };
    if (job.over) return location.reload();
    step.textContent = job.message;
    if (job.share === null) bar.removeAttribute("value");
    else bar.value = job.share;
  } catch {
    step.textContent = "The server does not answer. Is it still running?";
  }
  setTimeout(follow, 400);
}
follow();
