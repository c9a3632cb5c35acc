// The list of beats: their words, order and locks.

import { ask } from "./dialogs.js";
import { $, clamp, clock, editable, h, icon, iconButton, redraw } from "./dom.js";
import { onTeaser, playBeat, player, seek } from "./player.js";
import { still } from "./stills.js";
import { beat as selected, change, emit, on, select, state } from "./store.js";

// What each kind of beat is called: with words, and without.
const KINDS = {
  narration: ["Narration", "Pictures"],
  quote: ["Quote", "Montage"],
  title: ["Title", "Title"],
};
const HINTS = {
  narration: "Nothing is said here. Type a line to speak.",
  quote: "The film’s own sound.",
  title: "",
};
const list = $("#beats");
const cards = new Map(); // by beat, and kept, so that a save never disturbs what is being typed
let dragged;
let lastIndex = 0;

const find = (id) => state.plan.beats.find((beat) => beat.id === id);
const indexOf = (id) => state.plan.beats.findIndex((beat) => beat.id === id);
const kindOf = ({ kind, text }) => KINDS[kind][text ? 0 : 1];

export function choose(id, shot = 0) {
  select(id, shot);
  seek((find(id).shots[shot] ?? find(id)).at);
}

export function chooseNext(step) {
  const { beats } = state.plan;
  const { id } = beats[clamp(indexOf(state.selected) + step, 0, beats.length - 1)];
  choose(id);
  cards.get(id).element.focus();
}

export function move(id, step) {
  const to = indexOf(id) + step;
  if (state.plan.beats[to]) change("plan", { op: "move", beat: id, to }, "move a beat");
}

export function toggleLock(id) {
  const locked = !find(id).locked;
  change("plan", { op: "lock", beat: id, locked }, locked ? "lock a beat" : "unlock a beat");
}

export const remove = (id) => change("plan", { op: "delete", beat: id }, "delete a beat");
export const write = (id) => cards.get(id).text.focus();

/** Put a new beat after the selected one, and play it. */
export async function insert(what, label) {
  const before = new Set(state.plan.beats.map(({ id }) => id));
  const saved = await change("plan", { ...what, beat: state.selected }, label);
  const added = saved?.beats.find(({ id }) => !before.has(id));
  if (added) {
    select(added.id);
    playBeat(added);
  }
}

export async function add(kind) {
  const input = h("input", { required: true, maxLength: 500, dir: "auto" });
  const label = h("label.field", {}, kind === "title" ? "The title" : "The words to speak", input);
  const name = kind === "title" ? "title" : "line";
  if ((await ask(`Add a ${name}`, label, ["Add", "Cancel"])) === "Add") {
    await insert({ op: "add", kind, text: input.value }, `add a ${name}`);
  }
}

function makeCard(id) {
  const save = async (words, { entered, changed }) => {
    if (changed) await change("plan", { op: "rewrite", beat: id, text: words }, "rewrite a line");
    if (entered && find(id)) {
      element.focus();
      playBeat(find(id));
    }
  };
  const field = h("textarea", { rows: 1, dir: "auto", maxLength: 2000, "aria-label": "Words" });
  const text = editable(field, () => find(id)?.text ?? "", save);
  text.addEventListener("keydown", ({ key }) => key === "Escape" && element.focus());
  text.addEventListener("input", () => fit(text));
  const [top, shots] = [h("div.top", { draggable: true }), h("div.shots")];
  const element = h("li.beat", { tabIndex: 0 }, top, text, shots);
  element.addEventListener("focusin", () => state.selected !== id && choose(id));
  top.ondragstart = (event) => {
    dragged = id;
    event.dataTransfer.setDragImage(element, 20, 20);
  };
  top.ondragend = () => {
    dragged = undefined;
    markDrop();
  };
  element.ondragover = (event) => {
    if (!dragged) return;
    event.preventDefault();
    markDrop(element, indexOf(id) < indexOf(dragged) ? "before" : "after");
  };
  element.ondrop = (event) => {
    event.preventDefault();
    if (dragged && dragged !== id) move(dragged, indexOf(id) - indexOf(dragged));
  };
  return { element, top, text, shots };
}

function markDrop(target, side) {
  for (const { element } of cards.values()) element.dataset.drop = element === target ? side : "";
}

function fit(text) {
  text.style.height = "0";
  text.style.height = `${text.scrollHeight + 2}px`;
}

function update({ element, top, text, shots }, beat, index) {
  const { id, locked } = beat;
  const { reel, beats } = state.plan;
  element.dataset.kind = beat.kind;
  element.ariaLabel = `Beat ${index + 1}: ${kindOf(beat)}`;
  text.placeholder = HINTS[beat.kind];
  if (!("dirty" in text.dataset) && text.value !== beat.text) text.value = beat.text;
  redraw(
    top,
    h(`span.kind.${beat.kind}`, {}, kindOf(beat)),
    h("span.hint", {}, `${clock(beat.at / reel.rate)} · ${(beat.frames / reel.rate).toFixed(1)} s`),
    iconButton("up", "Move up (Alt+↑)", () => move(id, -1), { disabled: index === 0 }),
    iconButton("down", "Move down (Alt+↓)", () => move(id, 1), { disabled: !beats[index + 1] }),
    iconButton("bin", "Delete (Del)", () => remove(id), { disabled: beats.length === 1 }),
    iconButton("play", "Play this beat (P)", () => playBeat(find(id))),
    iconButton(locked ? "locked" : "unlocked", "Keep when regenerating (L)", () => toggleLock(id), {
      "aria-pressed": locked,
    }),
  );
  redraw(
    shots,
    beat.shots.map((shot, number) =>
      h(
        "button.thumb",
        {
          "aria-label": `Shot ${number + 1}`,
          "data-key": number,
          tabIndex: -1,
          onclick: () => choose(id, number),
        },
        still(shot.source, shot.poster),
      ),
    ),
  );
}

function drawBeats({ beats, reel }) {
  const focused = list.contains(document.activeElement) && document.activeElement;
  for (const [id, { element }] of cards) {
    if (find(id)) continue;
    cards.delete(id);
    element.remove();
  }
  beats.forEach((beat, index) => {
    if (!cards.has(beat.id)) cards.set(beat.id, makeCard(beat.id));
    const card = cards.get(beat.id);
    const there = list.children[index] ?? null;
    if (there !== card.element) list.insertBefore(card.element, there);
    update(card, beat, index);
  });
  for (const { text } of cards.values()) fit(text);
  $("#length").textContent = `${beats.length} beats · ${clock(reel.frames / reel.rate, 1)}`;
  if (!selected()) state.selected = beats[Math.min(lastIndex, beats.length - 1)].id;
  state.shot = clamp(state.shot ?? 0, 0, Math.max(0, selected().shots.length - 1));
  emit("selection");
  if (focused && !list.contains(document.activeElement)) {
    (focused.isConnected ? focused : cards.get(state.selected).element).focus();
  }
}

function drawSelection() {
  const moved = lastIndex !== indexOf(state.selected);
  lastIndex = indexOf(state.selected);
  for (const [id, { element, shots }] of cards) {
    const chosen = id === state.selected;
    element.ariaCurrent = chosen;
    for (const part of element.querySelectorAll(".top button, textarea"))
      part.tabIndex = chosen - 1;
    [...shots.children].forEach((shot, i) => (shot.ariaPressed = chosen && i === state.shot));
    if (chosen && moved) element.scrollIntoView({ block: "nearest" });
  }
}

function drawPlaying() {
  const frame = player.playing && onTeaser() ? player.frame : -1;
  for (const { id, at, frames } of state.plan.beats) {
    cards.get(id).element.classList.toggle("playing", at <= frame && frame < at + frames);
  }
}

export function start() {
  $("#adding").append(
    h("button", { onclick: () => add("narration") }, icon("plus"), "Line"),
    h("button", { onclick: () => add("title") }, icon("plus"), "Title"),
    h("span.hint", {}, "For a quote, select words in the transcript."),
  );
  on("plan", drawBeats);
  on("selection", drawSelection);
  on("playhead", drawPlaying);
  addEventListener("resize", () => cards.forEach(({ text }) => fit(text)));
}
