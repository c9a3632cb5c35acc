// The transcript: search it, play it, correct it, and turn its words into a quote or evidence.

import { ask, toast } from "./dialogs.js";
import { $, clamp, counted, h, iconButton, mount, redraw } from "./dom.js";
import { doubtsIn } from "./doubts.js";
import { field, submit } from "./fields.js";
import { playExcerpt } from "./player.js";
import { insert } from "./script.js";
import { searching } from "./search.js";
import { list, showSentences } from "./sentences.js";
import { beat, change, edit, on, saved, state, update } from "./store.js";
import { WordSelection } from "./words.js";

const MOST_MARKS = 2000;
const AROUND_DOUBT = 1.5; // seconds that are played on each side of a doubted word

let words = new WordSelection([], redraw);
let find;
let doubted = [];
let query = "";
let matches = [];
let match = 0;
let correcting; // the sentence whose field is open
const drawn = {};

export function reveal(excerpt) {
  state.tab = "transcript";
  update();
  words.selectSpan(excerpt);
}

/** Select a doubted word, and play it among its neighbours. */
export function check({ source, start, end }) {
  list.focus();
  reveal({ source, start, end });
  list.focus();
  playExcerpt(
    { source, start: Math.max(0, start - AROUND_DOUBT), end: end + AROUND_DOUBT },
    "Transcript",
  );
}

const onScreen = () => state.plan.beats.flatMap(doubtsIn);

/** Go to the next doubted word: those in the teaser first, and then the rest in order. */
export function nextDoubt() {
  const same = (one) => (other) => one?.source === other.source && one.start === other.start;
  const first = onScreen().filter((word, n, all) => all.findIndex(same(word)) === n);
  const rest = doubted.map((index) => ({
    ...words.all[index],
    source: words.all[index].sentence.source,
  }));
  const all = [...first, ...rest.filter((word) => !first.some(same(word)))];
  if (all.length) check(all[(all.findIndex(same(words.span)) + 1) % all.length]);
}

function highlight(name, ranges) {
  CSS.highlights?.set(name, new Highlight(...ranges.slice(0, MOST_MARKS)));
}

function show() {
  if (state.transcript && state.transcript !== drawn.transcript) {
    drawn.transcript = state.transcript;
    const span = words.span;
    words = new WordSelection(showSentences(state.transcript.sentences), redraw);
    doubted = words.all.flatMap((word, index) => (word.doubted ? [index] : []));
    highlight(
      "doubted",
      doubted.map((index) => words.range([index, index])),
    );
    find = drawn.beats = undefined;
    if (span && document.activeElement === list) words.selectSpan(span, "nearest");
    search(false);
  }
  if (drawn.beats === saved.plan.beats && drawn.selected === state.selected) return;
  Object.assign(drawn, { beats: saved.plan.beats, selected: state.selected });
  const quotes = saved.plan.beats.filter(
    ({ kind, sound, text }) => kind === "quote" && sound && text,
  );
  const evidence = beat().kind === "narration" ? beat().evidence : [];
  highlight(
    "quoted",
    quotes.flatMap(({ sound }) => words.rangesOf(sound)),
  );
  highlight(
    "evidence",
    evidence.flatMap((excerpt) => words.rangesOf(excerpt)),
  );
}

function search(jump) {
  if (query) find ??= searching(words.all);
  matches = query ? find(query) : [];
  highlight(
    "match",
    matches.slice(0, MOST_MARKS).map((ends) => words.range(ends)),
  );
  showMatch(jump ? 0 : clamp(match, 0, matches.length - 1), jump);
}

function showMatch(number, jump = true) {
  match = (number + matches.length) % (matches.length || 1);
  const current = matches.length ? [words.range(matches[match])] : [];
  highlight("current", current);
  if (jump) current[0]?.startContainer.parentElement.scrollIntoView({ block: "center" });
  redraw();
}

function quote() {
  insert({ op: "quote", ...words.span }, "add a quote");
  words.clear();
}

function correct() {
  correcting = words.sentence;
  redraw();
  $("#selection textarea").focus();
}

async function saveCorrection({ source, start }, text, typed) {
  const lines = () =>
    saved.plan.beats.filter(({ kind }) => kind !== "quote").map((each) => each.text);
  const before = lines();
  await change({ kind: "correction", source, start, text }, "correct the transcript", { typed });
  for (const line of lines())
    if (!before.includes(line)) toast(`Corrected in the script too: “${line}”`);
}

function correction(sentence) {
  const { source, start } = sentence;
  const close = () => {
    correcting = undefined;
    redraw();
  };
  return field("textarea", {
    key: `sentence ${source} ${start}`,
    value:
      state.transcript.sentences.find((s) => s.source === source && s.start === start)?.text ?? "",
    label: "Corrected sentence",
    rows: 4,
    save: (text, typed) => saveCorrection(sentence, text, typed),
    left: () => list.focus(),
    onFocusOut: () => document.hasFocus() && queueMicrotask(close),
  });
}

function nameSpeaker() {
  const { source, start, speaker } = words.sentence;
  if (!speaker) return;
  const names = new Set(state.transcript.sentences.map((each) => each.speaker));
  const input = {
    name: "text",
    defaultValue: speaker,
    required: true,
    list: "speakers",
    dir: "auto",
  };
  const content = [
    h(
      "label.field",
      {},
      "Name",
      h("input", { ...input, onFocus: ({ target }) => target.select() }),
    ),
    h(
      "datalist",
      { id: "speakers" },
      [...names].map((value) => h("option", { value })),
    ),
    h("label.row", {}, h("input", { type: "checkbox", name: "alone" }), "Only in this sentence"),
    h(
      "p.hint",
      {},
      "A name is shown with the speaker’s first quote. Another speaker’s name joins the two.",
    ),
  ];
  ask("Who is speaking?", content, "Save", ({ text, alone }) => {
    const sent = { kind: "speaker", source, start, alone: Boolean(alone) };
    const save = (name, typed) => change({ ...sent, name }, "name a speaker", { typed });
    submit(`speaker ${source} ${start}`, { text, was: speaker, label: "Name", save });
  });
}

const ACTIONS = {
  Enter: () => playExcerpt(words.span, "Transcript"),
  q: quote,
  v: () =>
    beat().kind === "narration" &&
    edit({ op: "evidence", beat: state.selected, ...words.span }, "change the evidence"),
  e: correct,
  s: nameSpeaker,
};

function tools() {
  if (correcting) return correction(correcting);
  if (!words.span) return h("span.hint", {}, "Select words to play, quote or correct them.");
  const onMouseDown = (event) => event.preventDefault(); // which keeps the selection
  const button = (look, key, label, title) =>
    h(look, { title, onClick: ACTIONS[key], onMouseDown }, label);
  return [
    button(
      "button",
      "Enter",
      "Play",
      `Play these ${(words.span.end - words.span.start).toFixed(1)} s (Enter)`,
    ),
    button("button", "e", "Correct", "Correct this sentence (E)"),
    words.sentence.speaker && button("button", "s", "Speaker", "Name who is speaking (S)"),
    beat().kind === "narration" &&
      button("button", "v", "Evidence", "Make these words the selected line’s evidence (V)"),
    button("button.primary", "q", "Quote", "Add these words after the selected beat (Q)"),
  ];
}

function searchBar() {
  const input = h("input", {
    type: "search",
    placeholder: "Search the transcript",
    "aria-label": "Search the transcript",
    onInput({ target }) {
      query = target.value.trim();
      search(true);
    },
    onKeyDown(event) {
      if (event.key === "Enter") showMatch(match + (event.shiftKey ? -1 : 1));
      if (event.key !== "ArrowDown") return;
      event.preventDefault();
      list.focus();
      words.selectSentenceOf(words.all[matches[match]?.[0] ?? 0]?.sentence.node);
    },
  });
  const repeats = { "data-repeats": "" };
  return [
    h(
      "div.bar",
      {},
      input,
      h(
        "span.hint.time",
        { role: "status" },
        matches.length ? `${match + 1} of ${matches.length}` : query && "None",
      ),
      iconButton("up", "Previous match", () => showMatch(match - 1), repeats),
      iconButton("down", "Next match", () => showMatch(match + 1), repeats),
    ),
    doubted.length > 0 &&
      h(
        "div.bar.doubts",
        {},
        h(
          "span.hint",
          {},
          `${counted(doubted.length, "word")} in doubt, ${onScreen().length} in the script`,
        ),
        h(
          "button.small",
          { onClick: nextDoubt, title: "Hear the next (D)", ...repeats },
          "Check next",
        ),
      ),
  ];
}

export function start() {
  mount("#search", searchBar);
  mount("#selection", tools);
  list.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const action = words.span && ACTIONS[event.key];
    if (action || words.moveBy(event) || event.key === "q") event.preventDefault();
    if (!event.repeat) action?.();
  };
  // Dragging from within a selection would carry its text off instead of selecting anew.
  list.addEventListener("mousedown", ({ shiftKey, button }) => {
    if (!shiftKey && !button) getSelection().empty();
  });
  list.onclick = ({ target, detail }) => {
    const row = /** @type {Element} */ (target).closest("p");
    if (row && detail === 1 && getSelection().isCollapsed)
      words.selectSentenceOf(row.firstChild.firstChild);
  };
  document.addEventListener("selectionchange", () => words.readSelection());
  on("shown", show);
}
