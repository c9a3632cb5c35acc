// Long jobs, shown step by step in a dialog.

import { get, post } from "./api.js";
import { ask, dialog } from "./dialogs.js";
import { h, redraw } from "./dom.js";

export async function run(kind, body) {
  return watch(await post(`jobs/${kind}`, body));
}

/** Resolves to the job's result, or to undefined if it failed or was cancelled. */
export async function watch({ id, name }) {
  const steps = h("ul.steps");
  const stop = () => {
    cancel.disabled = true;
    post("jobs/cancel");
  };
  const cancel = h("button", { onclick: stop }, "Cancel");
  const box = dialog(name, steps, h("div.actions", {}, cancel));
  box.oncancel = (event) => {
    event.preventDefault();
    stop();
  };
  let job;
  try {
    do {
      await new Promise((resolve) => setTimeout(resolve, job ? 200 : 30));
      ({ job } = await get("status"));
      const shown = job.steps.length ? job.steps : [{ name: "Starting", share: null }];
      redraw(steps, shown.map(step));
    } while (job.id === id && job.state === "running");
  } finally {
    box.close();
  }
  if (job.error) await ask(`${name} failed`, h("p", {}, job.error), ["Close"]);
  return job.id === id && job.state === "done" ? job.result : undefined;
}

function step({ name, share, finished }) {
  const value = finished ? 1 : share;
  const bar = h("progress", { "aria-label": name, ...(value !== null && { value }) });
  return h(finished ? "li.finished" : "li", {}, h("span", {}, name), bar);
}
