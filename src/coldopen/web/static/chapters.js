// The film's chapters: rename, move, add and remove.

import { toast } from "./dialogs.js";
import { $, clock, editable, h, iconButton, redraw, typing } from "./dom.js";
import { run } from "./jobs.js";
import { playExcerpt } from "./player.js";
import { still } from "./stills.js";
import { change, film, inTurn, load, on, state } from "./store.js";

const panel = $("#chapters");
const sentenceStarts = () =>
  (state.transcript?.sentences ?? [])
    .filter((s) => s.source === state.plan.film)
    .map((s) => s.start);

function seconds(text) {
  if (!/^\d+(:[0-5]?\d){0,2}(\.\d+)?$/.test(text.trim())) return undefined;
  return text.split(":").reduce((total, part) => 60 * total + Number(part), 0);
}

function row({ start, end, title }, index) {
  const edit = (what, label) => change("chapters", { ...what, at: start }, label);
  const moveTo = (time) => edit({ op: "move", start: time }, "move a chapter");
  const time = editable(
    h("input.time", {
      "aria-label": `Start of chapter ${index + 1}`,
      "data-key": `start ${index}`,
    }),
    () => clock(start),
    (text, { changed }) => {
      if (!changed) return;
      if (seconds(text) !== undefined) return moveTo(seconds(text));
      toast("Write a time such as 1:30.", "error");
      time.value = clock(start);
    },
  );
  const name = editable(
    h("input", {
      dir: "auto",
      maxLength: 100,
      "aria-label": `Title of chapter ${index + 1}`,
      "data-key": `title ${index}`,
    }),
    () => title,
    (text, { changed }) => changed && edit({ op: "rename", title: text }, "rename a chapter"),
  );
  const starts = sentenceStarts();
  const earlier = starts.findLast((at) => at < start - 0.5) ?? Math.max(0, start - 5);
  const later = starts.find((at) => at > start + 0.5) ?? start + 5;
  const middle = starts.find((at) => at >= (start + end) / 2 && at < end - 1) ?? (start + end) / 2;
  const button = (icon, label, action, disabled = false) =>
    iconButton(icon, label, action, { "data-key": `${icon} ${index}`, disabled });
  return h(
    "li",
    {},
    h(
      "button.thumb",
      {
        "aria-label": `Play chapter ${index + 1}`,
        "data-key": `play ${index}`,
        onclick: () =>
          playExcerpt({ source: state.plan.film, start, end: Math.min(end, start + 30) }, title),
      },
      film(state.plan.film).picture
        ? still(state.plan.film, Math.min(start + 2, (start + end) / 2))
        : "Play",
    ),
    name,
    h(
      "div.row",
      {},
      time,
      button("left", "Start a sentence earlier", () => moveTo(earlier), start === 0),
      button("right", "Start a sentence later", () => moveTo(later), start === 0),
      button("plus", "Split this chapter", () =>
        edit({ op: "split", start: middle }, "add a chapter"),
      ),
      button(
        "bin",
        "Remove this chapter",
        () => edit({ op: "remove" }, "remove a chapter"),
        state.chapters.chapters.length === 1,
      ),
    ),
  );
}

function draw() {
  if (typing() && panel.contains($("[data-dirty]"))) return; // its own save will draw again
  const { chapters, problems } = state.chapters;
  if (chapters) {
    const update = () =>
      inTurn(async () => (await run("summary")) && toast("The summary is up to date."));
    return redraw(
      panel,
      h("ol", {}, chapters.map(row)),
      problems.map((text) => h("p.bad", {}, text)),
      h(
        "div",
        {},
        h("button", { onclick: update, "data-key": "summary" }, "Update the summary and keyframes"),
      ),
    );
  }
  const find = () => inTurn(() => run("chapters").then(() => load("chapters")));
  redraw(
    panel,
    h(
      "div.empty",
      {},
      h("p", {}, "This folder has no chapters yet."),
      h("button.primary", { onclick: find }, "Find chapters"),
    ),
  );
}

export const start = () => on("chapters", draw);
