// Keyboard shortcuts, and the list of them.

import { ask } from "./dialogs.js";
import { $, clamp, h } from "./dom.js";
import { backToTeaser, onTeaser, player, seek, step, toggle } from "./player.js";
import * as script from "./script.js";
import { beat, findBeat, redo, select, state, undo, update } from "./store.js";
import * as toolbar from "./toolbar.js";
import * as transcript from "./transcript.js";

const shot = (way) => () =>
  script.choose(state.selected, clamp(state.shot + way, 0, Math.max(0, beat().shots.length - 1)));
const second = () => Math.round(player.reel.rate);
const find = (selector) => {
  const field = /** @type {HTMLInputElement} */ ($(selector));
  field?.focus();
  field?.select();
};

/** Pausing selects the beat that was heard last. */
function playOrPause() {
  const id = player.playing && onTeaser() && script.beatPlaying().id;
  if (findBeat(id) && id !== state.selected) select(id);
  toggle();
}

// The keys as shown, what they do, and the action for each.
/** @type {[string, string, object][]} */
const KEYS = [
  ["Space", "Play or pause", { " ": playOrPause }],
  [
    "← →",
    "A frame back or on; with Shift, a second",
    {
      ArrowLeft: () => step(-1),
      ArrowRight: () => step(1),
      "Shift+ArrowLeft": () => step(-second()),
      "Shift+ArrowRight": () => step(second()),
    },
  ],
  ["Home End", "The teaser’s start or end", { Home: () => seek(0), End: () => seek(Infinity) }],
  ["Esc", "Back to the teaser", { Escape: backToTeaser }],
  [
    "↑ ↓",
    "The previous or next beat",
    {
      ArrowUp: () => script.chooseNext(-1),
      ArrowDown: () => script.chooseNext(1),
    },
  ],
  [
    "Alt+↑ Alt+↓",
    "Move the beat",
    {
      "Alt+ArrowUp": () => script.move(state.selected, -1),
      "Alt+ArrowDown": () => script.move(state.selected, 1),
    },
  ],
  ["Enter", "Rewrite the beat; again, to hear it", { Enter: () => script.write(state.selected) }],
  ["P", "Play the beat", { p: () => script.playWhenSaved(state.selected) }],
  ["L", "Lock or unlock the beat", { l: () => script.toggleLock(state.selected) }],
  [
    "Del",
    "Delete the beat",
    {
      Delete: () => script.remove(state.selected),
      Backspace: () => script.remove(state.selected),
    },
  ],
  ["N", "Add a line", { n: () => script.add("narration") }],
  [", .", "The previous or next shot", { ",": shot(-1), ".": shot(1) }],
  [
    "I O",
    "Go to the start or end handle; ← → then trim",
    {
      i: () => $(".handle.start")?.focus(),
      o: () => $(".handle.end")?.focus(),
    },
  ],
  ["F", "Find a picture", { f: () => find("#describe") }],
  [
    "/",
    "Search the transcript; ↓ goes to the match",
    {
      "/": () => {
        state.tab = "transcript";
        update();
        find("#search input");
      },
    },
  ],
  ["D", "Hear the next word in doubt", { d: transcript.nextDoubt }],
  ["Q E S V", "In the transcript: quote, correct, name the speaker, use as evidence", {}],
  ["Ctrl+Z", "Undo; with Shift, redo", { "Ctrl+z": undo, "Ctrl+Shift+z": redo, "Ctrl+y": redo }],
  [
    "G X R",
    "Regenerate, export, render",
    {
      g: toolbar.regenerate,
      x: toolbar.exportTimeline,
      r: toolbar.render,
    },
  ],
  ["?", "This list", { "?": showKeys }],
];
const ACTIONS = Object.assign({}, ...KEYS.map(([, , actions]) => actions));

export function showKeys() {
  const rows = KEYS.map(([keys, text]) => [
    h(
      "dt",
      {},
      keys.split(" ").map((key) => h("kbd", {}, key)),
    ),
    h("dd", {}, text),
  ]);
  ask("Keys", h("dl.keys", {}, rows), "Close");
}

function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const control = ctrlKey || metaKey;
  const shift = shiftKey && (control || key.length > 1); // otherwise it is part of the character
  const plain = key.length === 1 ? key.toLowerCase() : key;
  return [control && "Ctrl", altKey && "Alt", shift && "Shift", plain].filter(Boolean).join("+");
}

let clicked = false; // whether the pointer, not the keyboard, last moved the focus

/** Whether the focused control has its own use for a key. */
function takes(target, name) {
  if (target.matches("textarea, input:not([type=range], [type=checkbox])")) {
    return (
      state.drafts.has(target.dataset.field) ||
      target.type === "search" ||
      !name.startsWith("Ctrl+")
    );
  }
  if (target.matches("select")) return !name.startsWith("Ctrl+");
  if (target.matches("[type=range]")) return /Arrow|Home|End/.test(name);
  if (target.closest(".sentences")) return /Delete|Backspace|Home|End|Enter/.test(name);
  if (name === " " && clicked) return false; // Space plays, and does not press the button again
  return (
    target.matches("button, a, summary, [type=checkbox]") && (name === " " || name === "Enter")
  );
}

export function start() {
  addEventListener("pointerdown", () => (clicked = true));
  addEventListener("keydown", (event) => {
    clicked &&= event.key === " ";
    if (event.defaultPrevented || $("dialog[open]") || !state.plan || !event.key) return;
    const target = /** @type {HTMLElement} */ (event.target);
    const name = nameOf(event);
    if (name === "Escape" && target.matches("input")) return target.blur();
    if (takes(target, name) || !ACTIONS[name]) return;
    event.preventDefault();
    if (!event.repeat || /Arrow|Ctrl/.test(name)) ACTIONS[name](); // a held Delete takes one beat
  });
}
