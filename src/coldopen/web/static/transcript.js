// The transcript: search it, play it, correct it, and turn its words into a quote or evidence.
// A sentence is one text node, and the browser lays out only those in view, so length costs little.

import { $, clamp, clock, debounced, editable, h, iconButton, redraw } from "./dom.js";
import { playExcerpt } from "./player.js";
import { insert } from "./script.js";
import { beat, change, film, on, state } from "./store.js";
import { WordSelection } from "./words.js";

const GROUP = 25; // sentences that are laid out together
const MOST_MARKS = 2000;
const list = h("div.sentences", { tabIndex: 0, role: "document", "aria-label": "Transcript" });
const tools = h("div.bar.selection");
const count = h("span.hint", { role: "status" });
export const query = h("input", {
  type: "search",
  placeholder: "Search the transcript",
  "aria-label": "Search the transcript",
});
let sentences = [];
let words;
let matches = [];
let match = 0;

// Without case or accents, and as long as before, so that places in one are places in the other.
const folded = (text) =>
  text.replace(/[^ -@[-~]/g, (c) => (c === "’" ? "'" : c.toLowerCase().normalize("NFD")[0]));

export function wordsIn({ source, start, end }) {
  return sentences
    .filter(
      (sentence) => sentence.source === source && sentence.end > start && sentence.start < end,
    )
    .flatMap(({ words, text }) =>
      words.map(([start, end, from, to]) => ({ start, end, text: text.slice(from, to) })),
    );
}

export function reveal(excerpt) {
  $("#tab-transcript").click();
  words?.selectSpan(excerpt);
}

function draw({ sentences: given }) {
  const old = sentences;
  const place = words?.ends;
  sentences = given.map((sentence) => ({ ...sentence, node: new Text(sentence.text) }));
  const several = new Set(sentences.map(({ source }) => source)).size > 1;
  const row = ({ source, start, node, corrected }, index) => [
    several && source !== sentences[index - 1]?.source && h("h3", {}, film(source).name),
    h(
      corrected ? "p.corrected" : "p",
      { "data-index": index, "data-time": clock(start) },
      h("span", { dir: "auto" }, node),
    ),
  ];
  if (old.length && old.length === sentences.length) {
    sentences.forEach((sentence, index) => {
      // a correction: leave the layout where it is
      sentence.node = old[index].node;
      if (sentence.node.data !== sentence.text) sentence.node.data = sentence.text;
      const shown = sentence.node.parentNode.closest("p");
      shown.classList.toggle("corrected", sentence.corrected);
      shown.dataset.time = clock(sentence.start);
    });
  } else {
    const rows = sentences.map(row);
    const groups = Array.from({ length: Math.ceil(rows.length / GROUP) }, (_, i) =>
      h("div", {}, rows.slice(i * GROUP, (i + 1) * GROUP)),
    );
    redraw(list, rows.length ? groups : h("div.hint", {}, "Nobody speaks in this film."));
  }
  words = new WordSelection(sentences, drawTools);
  if (place && document.activeElement === list) words.select(...place);
  drawTools();
  markUsed();
  search(false);
}

function highlight(name, ranges) {
  CSS.highlights?.set(name, new Highlight(...ranges));
}

function markUsed() {
  if (!words || !state.plan) return;
  const quotes = state.plan.beats.filter(
    ({ kind, sound, text }) => kind === "quote" && sound && text,
  );
  highlight(
    "quoted",
    quotes.flatMap(({ sound }) => words.rangesOf(sound)),
  );
  const evidence = beat()?.kind === "narration" ? beat().evidence : [];
  highlight(
    "evidence",
    evidence.flatMap((excerpt) => words.rangesOf(excerpt)),
  );
}

function search(jump = true) {
  const text = folded(query.value.trim());
  matches = [];
  for (const sentence of text ? sentences : []) {
    const plain = (sentence.plain ??= folded(sentence.text));
    for (let at = plain.indexOf(text); at >= 0; at = plain.indexOf(text, at + text.length)) {
      const [node, end] = [sentence.node, at + text.length];
      matches.push({ startContainer: node, startOffset: at, endContainer: node, endOffset: end });
    }
  }
  highlight(
    "match",
    matches.slice(0, MOST_MARKS).map((range) => new StaticRange(range)),
  );
  match = jump ? 0 : clamp(match, 0, Math.max(0, matches.length - 1));
  showMatch(jump);
}

function showMatch(jump = true) {
  const current = matches[match];
  count.textContent = current ? `${match + 1} of ${matches.length}` : query.value.trim() && "None";
  highlight("current", current ? [new StaticRange(current)] : []);
  if (jump) current?.startContainer.parentNode.scrollIntoView({ block: "center" });
}

function nextMatch(step) {
  match = (match + step + matches.length) % (matches.length || 1);
  showMatch();
}

const actions = {
  Enter: () => playExcerpt(words.span, "Transcript"),
  q: () => insert({ op: "quote", ...words.span }, "add a quote"),
  v: () =>
    beat().kind === "narration" &&
    change("plan", { op: "evidence", beat: state.selected, ...words.span }, "change the evidence"),
  e: correct,
};

function correct() {
  const sentence = words.sentence;
  const span = sentence.node.parentNode;
  if (span.hidden) return;
  const field = h("textarea", { rows: 4, dir: "auto", "aria-label": "Corrected sentence" });
  const close = () => {
    span.hidden = false;
    field.remove();
  };
  editable(
    field,
    () => sentence.text,
    (text, { changed }) => {
      const { source, start } = sentence;
      if (changed) change("transcript", { source, start, text }, "correct the transcript");
    },
  );
  field.addEventListener("blur", () => document.hasFocus() && close());
  field.addEventListener("keydown", ({ key, isComposing }) => {
    if (!isComposing && (key === "Enter" || key === "Escape")) list.focus();
  });
  span.hidden = true;
  span.after(field);
  field.focus();
}

function drawTools() {
  const span = words?.span;
  if (!span)
    return redraw(tools, h("span.hint", {}, "Select words to play, quote or correct them."));
  const button = (look, key, label, title) =>
    h(
      look,
      {
        title,
        "data-key": key,
        onclick: actions[key],
        onmousedown: (event) => event.preventDefault(),
      },
      label,
    );
  redraw(
    tools,
    h("span.hint.time", {}, `${(span.end - span.start).toFixed(1)} s`),
    button("button", "Enter", "Play", "Play these words (Enter)"),
    button("button", "e", "Correct", "Correct this sentence (E)"),
    beat()?.kind === "narration" &&
      button("button", "v", "Evidence", "Make these words the selected line’s evidence (V)"),
    button("button.primary", "q", "Quote", "Add these words after the selected beat (Q)"),
  );
}

export function start() {
  $("#transcript").append(
    h(
      "div.bar",
      {},
      query,
      count,
      iconButton("up", "Previous match", () => nextMatch(-1)),
      iconButton("down", "Next match", () => nextMatch(1)),
    ),
    list,
    tools,
  );
  query.oninput = debounced(60, () => search());
  query.onkeydown = (event) => {
    if (event.key === "Enter") nextMatch(event.shiftKey ? -1 : 1);
    if (event.key === "ArrowDown" && words) {
      event.preventDefault();
      list.focus();
      words.selectSentenceOf(matches[match]?.startContainer ?? sentences[0]?.node);
    }
  };
  list.onkeydown = (event) => {
    if (event.target !== list || event.ctrlKey || event.metaKey || event.altKey || !words) return;
    const action = words.span && actions[event.key];
    if (action || words.moveBy(event)) event.preventDefault();
    action?.();
  };
  // Dragging from within a selection would carry its text off instead of selecting anew.
  list.addEventListener("mousedown", ({ target, shiftKey, button }) => {
    if (!shiftKey && !button && !target.matches("textarea")) getSelection().empty();
  });
  list.onclick = ({ target, detail }) => {
    const row = target.closest("p");
    if (row && detail === 1 && !target.matches("textarea") && getSelection().isCollapsed) {
      words.selectSentenceOf(sentences[row.dataset.index].node);
    }
  };
  document.addEventListener("selectionchange", () => words?.readSelection());
  on("transcript", (saved) => {
    draw(saved);
    if (saved.corrected) change("plan", { op: "follow_transcript", ...saved.corrected });
  });
  on("selection", () => {
    markUsed();
    drawTools();
  });
}
