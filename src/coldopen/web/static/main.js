// Starts the page, and keeps it up to date with the server.

import { get, post } from "./api.js";
import * as chapters from "./chapters.js";
import { toast } from "./dialogs.js";
import { $, h, typing } from "./dom.js";
import * as inspector from "./inspector.js";
import { watch } from "./jobs.js";
import * as keys from "./keys.js";
import * as output from "./output.js";
import * as picker from "./picker.js";
import * as script from "./script.js";
import { emit, film, follow, load, on, state } from "./store.js";
import * as thumbnail from "./thumbnail.js";
import * as toolbar from "./toolbar.js";
import * as transcript from "./transcript.js";
import * as transport from "./transport.js";

const POLL = 1000;
let task;
let lastNote = 0;

function startTabs() {
  const labels = {
    transcript: "Transcript",
    chapters: "Chapters",
    thumbnail: "Thumbnail",
    output: "Output",
  };
  if (!film(state.plan.film).picture) delete labels.thumbnail;
  const names = Object.keys(labels);
  const asked = new Set(["output"]);
  const choose = async (chosen) => {
    for (const name of names) {
      $(`#${name}`).hidden = name !== chosen;
      Object.assign($(`#tab-${name}`), {
        ariaSelected: name === chosen,
        tabIndex: name === chosen ? 0 : -1,
      });
    }
    if (asked.has(chosen)) return;
    asked.add(chosen);
    $(`#${chosen}`).ariaBusy = true;
    await load(chosen);
    $(`#${chosen}`).ariaBusy = false;
  };
  $("#tabs").append(
    ...names.map((name, index) =>
      h(
        "button",
        {
          id: `tab-${name}`,
          role: "tab",
          "aria-controls": name,
          onclick: () => choose(name),
          onkeydown(event) {
            const next = names[index + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
            if (event.key === "ArrowLeft" || event.key === "ArrowRight") event.preventDefault();
            if (next) {
              choose(next);
              $(`#tab-${next}`).focus();
            }
          },
        },
        labels[name],
      ),
    ),
  );
  choose("transcript");
}

function drawStatus() {
  const progress = task && `${task.name}… ${task.share ? `${Math.round(100 * task.share)}%` : ""}`;
  $("#saved").textContent =
    progress || (state.pending ? "Saving…" : state.plan ? "All changes saved" : "");
  $("#banner").textContent = Object.values(state.faults).join(" ");
  $("#banner").hidden = !$("#banner").textContent;
}

async function poll() {
  try {
    const status = await get("status");
    delete state.faults.server;
    [task] = status.tasks;
    for (const note of status.notes.filter(({ id }) => id > lastNote)) {
      toast(note.text, "warning");
      lastNote = note.id;
    }
    if (status.job?.state !== "running") follow(status.versions);
  } catch (error) {
    state.faults.server = error.message;
  }
  emit("history");
  setTimeout(poll, POLL);
}

async function startEditor() {
  state.project = await get("project");
  document.title = `${state.project.title} · Coldopen`;
  Object.assign($("#title"), { textContent: state.project.title, title: state.project.folder });
  $("#picker").hidden = true;
  $("#editor").hidden = false;
  for (const part of [script, transport, inspector, transcript, chapters, thumbnail, output, keys])
    part.start();
  toolbar.start(keys.showKeys);
  const first = new Promise((resolve) => on("plan", resolve));
  load("plan");
  await first;
  startTabs();
  setTimeout(() => post("warm").catch(() => {}), 1500); // a fault shows when the model is needed
}

addEventListener("unhandledrejection", ({ reason }) => toast(reason.message, "error"));
addEventListener("beforeunload", (event) => (typing() || state.pending) && event.preventDefault());
on("history", drawStatus);

let status = await get("status");
if (status.job?.state === "running") {
  await watch(status.job);
  status = await get("status");
} else if (!status.open && status.job?.error) toast(status.job.error, "error");
poll();
await (status.open ? startEditor() : picker.start(startEditor));
