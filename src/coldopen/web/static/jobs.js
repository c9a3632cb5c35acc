// Long jobs, shown step by step in a dialog.

import { get, post } from "./api.js";
import { ask, dialog } from "./dialogs.js";
import { h, sleep } from "./dom.js";
import { earlyView } from "./early.js";
import { allSent, state } from "./store.js";

/** Start a job once every change is saved. It does not start without one that was refused. */
export function run(kind, name, body = {}) {
  const held = () => [...state.drafts.values()].filter(({ refusal }) => refusal).length;
  return watch(name, async (cancelled) => {
    const before = held();
    await allSent();
    if (held() > before) throw new Error("Your last change could not be saved.");
    if (!cancelled()) return post(`jobs/${kind}`, body);
  });
}

/** Resolves to the job's result, or to undefined if it failed or was cancelled. */
export async function watch(name, start) {
  let job;
  let stopping = false;
  let early = { parts: 0, view: undefined };
  const stop = () => {
    stopping = true;
    if (!job) element.close();
  };
  const content = () => [
    h("ul.steps", {}, (job?.steps?.length ? job.steps : [{ name: "Starting" }]).map(step)),
    early.view,
    h("div.actions", {}, h("button", { onClick: stop, disabled: stopping }, "Cancel")),
  ];
  const { element, show } = dialog(name, content());
  element.oncancel = (event) => {
    event.preventDefault();
    stop();
  };
  try {
    job = await start(() => stopping);
    const id = job?.id;
    while (job && job.id === id && (job.state ?? "running") === "running") {
      if (stopping) await post("jobs/cancel");
      await sleep(job.state ? 200 : 30);
      ({ job } = await get("status"));
      if (job?.early.length > early.parts)
        early = { parts: job.early.length, view: earlyView(await get("jobs/early")) };
      show(name, content());
    }
    if (job?.error) throw new Error(job.error);
    return job && job.id === id && job.state === "done" ? job.result : undefined;
  } catch (error) {
    ask(`${name} failed`, h("p", {}, error.message), "Close");
    return undefined;
  } finally {
    element.close();
  }
}

function step({ name, share = null, finished = false }) {
  const value = finished ? 1 : share;
  const bar = h("progress", { "aria-label": name, ...(value !== null && { value }) });
  return h(finished ? "li.finished" : "li", { key: name }, h("span", {}, name), bar);
}
