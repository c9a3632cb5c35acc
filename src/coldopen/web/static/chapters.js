// The film's chapters: rename, move, add and remove.

import { toast } from "./dialogs.js";
import { clock, h, iconButton, mount } from "./dom.js";
import { field, lingering, refuse } from "./fields.js";
import { run } from "./jobs.js";
import { playExcerpt } from "./player.js";
import { still } from "./stills.js";
import { change, film, load, newId, offerUndo, state } from "./store.js";

const names = new Map(); // by the second in which a chapter starts; a name lasts through moves
const withRemoved = lingering(({ name }) => [`title ${name}`, `start ${name}`]);

function nameOf(start) {
  if (!names.has(Math.floor(start))) names.set(Math.floor(start), newId());
  return names.get(Math.floor(start));
}

const listed = () => state.chapters.chapters.map((each) => ({ ...each, name: nameOf(each.start) }));

function seconds(text) {
  if (!/^\d+(:[0-5]?\d){0,2}(\.\d+)?$/.test(text)) return undefined;
  return text.split(":").reduce((total, part) => 60 * total + Number(part), 0);
}

/** Change the chapter with this name, wherever it now starts. */
function edit({ name, start }, what, label, typed = undefined) {
  const at = listed().find((each) => each.name === name)?.start ?? start;
  if (what.op === "move") {
    names.delete(Math.floor(at));
    names.set(Math.floor(what.start), name);
  }
  change({ kind: "chapters", at, ...what }, label, { typed });
}

function moveTo(chapter, start, typed = undefined) {
  const { duration } = film(state.plan.film);
  const taken = listed().some(
    (each) => each.name !== chapter.name && Math.floor(each.start) === Math.floor(start),
  );
  const problem =
    (start === undefined && "Write a time such as 1:30.") ||
    (start >= duration && `The film ends at ${clock(duration)}.`) ||
    (taken && `Another chapter starts at ${clock(start)}.`);
  if (!problem) edit(chapter, { op: "move", start }, "move a chapter", typed);
  else if (typed) refuse(typed, problem);
  else toast(problem, "error");
}

function row(chapter, index, all) {
  const { name, start, title, gone } = chapter;
  const source = state.plan.film;
  const end = all[index + 1]?.start ?? film(source).duration;
  const starts = () =>
    (state.transcript?.sentences ?? []).filter((s) => s.source === source).map((s) => s.start);
  const earlier = () => starts().findLast((at) => at < start - 0.5) ?? Math.max(0, start - 5);
  const later = () => starts().find((at) => at > start + 0.5) ?? start + 5;
  const middle = () =>
    starts().find((at) => at >= (start + end) / 2 && at < end - 1) ?? (start + end) / 2;
  const add = (at, words, typed = undefined) =>
    change({ kind: "chapters", op: "add", at, title: words }, "add a chapter", { typed });
  const remove = () => {
    edit(chapter, { op: "remove" }, "remove a chapter");
    offerUndo(`Removed the chapter “${title}”.`);
  };
  const nudge = { disabled: gone || start === 0, "data-repeats": "" };
  return h(
    "li",
    { key: name },
    h(
      "button.thumb",
      {
        "aria-label": `Play chapter ${index + 1}`,
        onClick: () => playExcerpt({ source, start, end: Math.min(end, start + 30) }, title),
      },
      film(source).picture ? still(source, Math.min(start + 2, (start + end) / 2)) : "Play",
    ),
    field("input", {
      key: `title ${name}`,
      value: title,
      label: `Title of chapter ${index + 1}`,
      maxLength: 200,
      save: (text, typed) =>
        edit(chapter, { op: "rename", title: text }, "rename a chapter", typed),
      revive: (text, typed) => add(start, text, typed),
    }),
    h(
      "div.row",
      {},
      field("input.time", {
        key: `start ${name}`,
        value: clock(start),
        label: `Start of chapter ${index + 1}`,
        save: (text, typed) => moveTo(chapter, seconds(text), typed),
      }),
      iconButton("left", "Start a sentence earlier", () => moveTo(chapter, earlier()), nudge),
      iconButton("right", "Start a sentence later", () => moveTo(chapter, later()), nudge),
      iconButton("plus", "Split this chapter", () => add(middle(), "New chapter"), {
        disabled: gone || end - start < 2,
      }),
      iconButton("bin", "Remove this chapter", remove, { disabled: gone || all.length === 1 }),
    ),
  );
}

function panel() {
  if (!state.chapters || state.tab !== "chapters") return undefined;
  if (!state.chapters.chapters) {
    const find = () => run("chapters", "Finding chapters").then(() => load("chapters"));
    const button = h("button.primary", { onClick: find }, "Find chapters");
    return h("div.empty", {}, h("p", {}, "This folder has no chapters yet."), button);
  }
  const summarise = async () =>
    (await run("summary", "Writing the summary")) && toast("The summary is up to date.");
  return [
    h("ol", {}, withRemoved(listed()).map(row)),
    state.chapters.problems.map((text) => h("p.bad", {}, text)),
    h("div", {}, h("button", { onClick: summarise }, "Update the summary and keyframes")),
  ];
}

export const start = () => mount("#chapters", panel);
