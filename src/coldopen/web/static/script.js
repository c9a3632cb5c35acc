// The list of beats: their words, order and locks.

import { ask } from "./dialogs.js";
import { $, clamp, clock, counted, h, icon, iconButton, mount } from "./dom.js";
import { doubtsIn } from "./doubts.js";
import { field, lingering, submit } from "./fields.js";
import { onTeaser, playBeat, player, seek } from "./player.js";
import { still } from "./stills.js";
import {
  allSent,
  edit,
  findBeat,
  newId,
  offerUndo,
  on,
  saved,
  select,
  state,
  update,
} from "./store.js";
import { check } from "./transcript.js";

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
const withDeleted = lingering(({ id }) => [`beat ${id}`]);
let dragged;
let drop; // the beat that the dragged one is over
let playing;
let scrolledTo;

const indexOf = (id) => state.plan.beats.findIndex((beat) => beat.id === id);
const kindOf = ({ kind, text }) => KINDS[kind][text ? 0 : 1];
const cardOf = (id) => $(`#beats [data-id="${CSS.escape(id)}"]`);

export function choose(id, shot = 0) {
  select(id, shot);
  const { at } = findBeat(id).shots[shot] ?? findBeat(id);
  if (at !== undefined) seek(at);
}

export function chooseNext(step) {
  const { beats } = state.plan;
  const { id } = beats[clamp(indexOf(state.selected) + step, 0, beats.length - 1)];
  choose(id);
  cardOf(id).focus();
}

export function move(id, step) {
  const to = indexOf(id) + step;
  if (state.plan.beats[to]) edit({ op: "move", beat: id, to }, "move a beat");
}

export function toggleLock(id) {
  const locked = !findBeat(id).locked;
  edit({ op: "lock", beat: id, locked }, locked ? "lock a beat" : "unlock a beat");
}

export function remove(id) {
  const [beat, focused] = [findBeat(id), cardOf(id).contains(document.activeElement)];
  const only = state.plan.beats.length === 1;
  edit({ op: "delete", beat: id }, "delete a beat");
  if (only) return;
  offerUndo(
    beat.text ? `Deleted “${beat.text.replace(/^(.{40}).{4,}/u, "$1…")}”` : "Deleted a beat.",
  );
  if (focused) cardOf(state.selected).focus();
}

export const write = (id) => cardOf(id).querySelector("textarea").focus();

/** Play the beat, or one of its shots, once it is saved, unless the user has moved on by then. */
export async function playWhenSaved(id, shot = undefined) {
  await allSent();
  const typing = [...state.drafts].some(([key, { refusal }]) => !refusal || key === `beat ${id}`);
  if (state.selected !== id || state.queue.length || typing) return;
  playBeat(findBeat(id).shots[shot] ?? findBeat(id));
}

/** Put a new beat after the selected one, and play it. */
export function insert(operation, label, how = {}) {
  const id = newId();
  edit({ ...operation, id, after: state.selected }, label, how);
  select(id);
  playWhenSaved(id);
}

export function add(kind) {
  const name = kind === "title" ? "title" : "line";
  const label = kind === "title" ? "The title" : "The words to speak";
  const input = h("input", {
    name: "text",
    required: true,
    maxLength: 500,
    dir: "auto",
    autocomplete: "off",
  });
  const save = (text, typed) => insert({ op: "add", kind, text }, `add a ${name}`, { typed });
  ask(`Add a ${name}`, h("label.field", {}, label, input), "Add", ({ text }) =>
    submit(`new ${newId()}`, { text, label, save }),
  );
}

/** A hidden copy of the words gives the field its height. */
function words(beat, after) {
  const { id } = beat;
  const key = `beat ${id}`;
  return h(
    "div.growing",
    { "data-text": state.drafts.get(key)?.text ?? beat.text },
    field("textarea", {
      key,
      value: beat.text,
      label: "Words",
      rows: 1,
      placeholder: HINTS[beat.kind],
      tabIndex: id === state.selected ? 0 : -1,
      save: (text, typed) => edit({ op: "rewrite", beat: id, text }, "rewrite a line", { typed }),
      revive(text, typed) {
        const operation = {
          op: "insert",
          beat: { ...beat.whole, text },
          after: findBeat(after)?.id,
        };
        edit(operation, "put a beat back", { typed });
      },
      left(entered) {
        if (!findBeat(id)) return;
        cardOf(id).focus();
        if (entered) playWhenSaved(id);
      },
    }),
  );
}

function heading(beat) {
  const { id, locked, at, frames } = beat;
  const [{ reel, beats }, index] = [state.plan, indexOf(id)];
  const tabIndex = id === state.selected ? 0 : -1;
  const button = (name, label, act, more) => iconButton(name, label, act, { tabIndex, ...more });
  const time = frames ? `${clock(at / reel.rate)} · ${(frames / reel.rate).toFixed(1)} s` : "…";
  const onDragStart = (event) => {
    dragged = id;
    event.dataTransfer.setDragImage(cardOf(id), 20, 20);
  };
  const onDragEnd = () => {
    dragged = drop = undefined;
    update();
  };
  return h(
    "div.top",
    { draggable: true, onDragStart, onDragEnd },
    h(`span.kind.${beat.kind}`, {}, kindOf(beat)),
    h("span.hint", {}, beat.gone ? "Deleted elsewhere" : time),
    !beat.gone && [
      button("up", "Move up (Alt+↑)", () => move(id, -1), { disabled: index === 0 }),
      button("down", "Move down (Alt+↓)", () => move(id, 1), { disabled: !beats[index + 1] }),
      button("bin", "Delete (Del)", () => remove(id), { disabled: beats.length === 1 }),
      button("play", "Play this beat (P)", () => playWhenSaved(id)),
      button(locked ? "locked" : "unlocked", "Keep when regenerating (L)", () => toggleLock(id), {
        "aria-pressed": Boolean(locked),
      }),
    ],
  );
}

function card(beat, index, beats) {
  const { id, gone } = beat;
  const chosen = id === state.selected;
  const take = () => !gone && state.selected !== id && choose(id);
  const shots = beat.shots.map((shot, number) =>
    h(
      "button.thumb",
      {
        "aria-label": `Shot ${number + 1}`,
        "aria-pressed": chosen && number === state.shot,
        tabIndex: -1,
        disabled: gone,
        onClick: () => choose(id, number),
      },
      still(shot.source, shot.poster),
    ),
  );
  const doubts = doubtsIn(beat).map((word) =>
    h(
      "button.small.doubt",
      {
        title: "The transcriber was unsure. Hear it (D)",
        tabIndex: -1,
        onClick: () => check(word),
      },
      `Check “${word.shown}”`,
    ),
  );
  return h(
    id === playing ? "li.beat.playing" : "li.beat",
    {
      key: id,
      tabIndex: 0,
      "data-id": id,
      "data-kind": beat.kind,
      "data-drop": id === drop && (index < indexOf(dragged) ? "before" : "after"),
      "aria-label": `Beat ${index + 1}: ${kindOf(beat)}`,
      "aria-current": chosen,
      onFocusIn: take,
      onPointerDown: take,
      onDragOver(event) {
        if (!dragged || gone) return;
        event.preventDefault();
        if (drop === id) return;
        drop = id;
        update();
      },
      onDrop(event) {
        if (!dragged) return;
        event.preventDefault();
        if (dragged !== id) move(dragged, indexOf(id) - indexOf(dragged));
      },
    },
    heading(beat),
    words(beat, beats[index - 1]?.id),
    h("div.shots", {}, shots, doubts),
  );
}

/** The beat that is under the playhead. */
export const beatPlaying = () => saved.plan.beats.findLast(({ at }) => at <= player.frame);

function followPlayback() {
  const id = player.playing && onTeaser() ? beatPlaying().id : undefined;
  if (id === playing) return;
  playing = id;
  update();
  const typing = document.activeElement.matches("#beats textarea");
  if (id && !typing) cardOf(id)?.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function followSelection() {
  const place = `${state.selected} ${indexOf(state.selected)}`;
  if (place !== scrolledTo) cardOf(state.selected)?.scrollIntoView({ block: "nearest" });
  scrolledTo = place;
}

export function start() {
  mount("#beats", () => withDeleted(state.plan.beats).map(card));
  mount("#length", () => {
    const { beats, reel } = state.plan;
    return `${counted(beats.length, "beat")} · ${clock(reel.frames / reel.rate, 1)}`;
  });
  mount("#adding", () => [
    h("button", { onClick: () => add("narration") }, icon("plus"), "Line"),
    h("button", { onClick: () => add("title") }, icon("plus"), "Title"),
    h("span.hint", {}, "For a quote, select words in the transcript."),
  ]);
  on("playhead", followPlayback);
  on("shown", followSelection);
}
