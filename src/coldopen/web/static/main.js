// Starts the page, and keeps it up to date with the server.

import { get, keepTo, post, signIn } from "./api.js";
import * as chapters from "./chapters.js";
import * as clips from "./clips.js";
import { toast } from "./dialogs.js";
import { $, mount, sleep } from "./dom.js";
import * as inspector from "./inspector.js";
import { watch } from "./jobs.js";
import * as keys from "./keys.js";
import * as output from "./output.js";
import * as picker from "./picker.js";
import * as premise from "./premise.js";
import * as script from "./script.js";
import { emit, follow, load, on, state, update } from "./store.js";
import * as tabs from "./tabs.js";
import * as thumbnail from "./thumbnail.js";
import * as toolbar from "./toolbar.js";
import * as transcript from "./transcript.js";
import * as transport from "./transport.js";

const POLL = 1000;
let task;
let lastNote;

function saying() {
  const { queue, drafts, faults, plan } = state;
  const refused = [...drafts.values()].some(({ refusal }) => refusal);
  if (refused || (faults.server && (queue.length || drafts.size))) return "Not saved";
  if (task) return `${task.name}… ${task.share ? `${Math.round(100 * task.share)}%` : ""}`;
  if (queue.length) return "Saving…";
  return drafts.size ? "Enter saves" : plan ? "All changes saved" : "";
}

function showNotes(notes) {
  if (notes.at(-1)?.id < lastNote) lastNote = 0; // the server has been started again
  for (const note of notes.filter(({ id }) => id > (lastNote ?? 0))) {
    toast(note.text, "warning");
    lastNote = note.id;
  }
}

async function poll() {
  for (;;) {
    const asking = get("status");
    follow(asking).catch(() => {});
    try {
      const status = await asking;
      if (state.faults.server && state.plan) emit("plan"); // the preview may have been cut off
      delete state.faults.server;
      if (state.plan && !status.open)
        state.faults.server = "The editor is now running for another folder.";
      [task] = status.tasks;
      showNotes(status.notes);
    } catch (error) {
      state.faults.server = error.message;
    }
    update();
    await sleep(POLL);
  }
}

async function startEditor() {
  state.project = await get("project");
  if (location.hash === "#clips") state.tab = "clips";
  keepTo(state.project.key);
  $("#title").title = state.project.folder;
  load("plan");
  await new Promise((resolve) => on("plan", resolve));
  $("#editor").hidden = false;
  mount("#title", () => {
    const title = state.plan.title || state.project.name;
    document.title = `${title} · Coldopen`;
    return title;
  });
  for (const part of [
    script,
    transport,
    inspector,
    transcript,
    premise,
    clips,
    chapters,
    thumbnail,
    output,
    tabs,
    keys,
  ])
    part.start();
  toolbar.start(keys.showKeys);
  update();
  setTimeout(() => post("warm").catch(() => {}), 1500); // a fault shows when the model is needed
}

async function start() {
  const choosing = location.search === "?choose";
  await signIn();
  poll();
  let status = await get("status");
  if (status.job?.state === "running") {
    const { job } = status;
    const result = await watch(job.name, () => job);
    if (typeof result === "string") return location.assign(`/?plan=${result}`);
    status = await get("status");
  } else if (!status.open && status.job?.error) toast(status.job.error, "error");
  await (status.open && !choosing ? startEditor() : picker.start());
}

addEventListener(
  "unhandledrejection",
  ({ reason }) => reason.away || toast(reason.message, "error"),
);
addEventListener(
  "beforeunload",
  (event) => (state.drafts.size || state.queue.length) && event.preventDefault(),
);
mount("#saved", saying);
mount("#banner", () => Object.values(state.faults).join(" ") || undefined);
start();
