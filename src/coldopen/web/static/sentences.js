// The transcript's text. A sentence is one text node, and the browser lays out only those in
// view, so length costs little. It is too long to be drawn anew with the rest of the page.

import { $, clock } from "./dom.js";
import { film } from "./store.js";

const GROUP = 25; // sentences that are laid out together

export const list = $(".sentences");
let rows = [];

function made(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

function build(sentences) {
  const several = new Set(sentences.map(({ source }) => source)).size > 1;
  rows = sentences.map(() => made("p", Object.assign(made("span", new Text()), { dir: "auto" })));
  const parts = sentences.map(({ source }, index) => {
    const opens = several && source !== sentences[index - 1]?.source;
    return opens ? [made("h3", film(source).name), rows[index]] : [rows[index]];
  });
  const groups = Array.from({ length: Math.ceil(parts.length / GROUP) }, (_, n) =>
    made("div", ...parts.slice(n * GROUP, (n + 1) * GROUP).flat()),
  );
  list.replaceChildren(...(groups.length ? groups : [made("div", "Nobody speaks in this film.")]));
}

/** Show the sentences, and return them, each with its text `node`. A correction moves nothing. */
export function showSentences(sentences) {
  if (!rows.length || rows.length !== sentences.length) build(sentences);
  const named = sentences.some(({ speaker }) => speaker && speaker !== "Speaker 1");
  return sentences.map((sentence, index) => {
    const [row, { speaker }] = [rows[index], sentence];
    const node = row.firstChild.firstChild;
    const turn = named && speaker !== sentences[index - 1]?.speaker ? speaker : "";
    if (node.data !== sentence.text) node.data = sentence.text;
    row.dataset.time ??= clock(sentence.start);
    if ((row.dataset.speaker ?? "") !== (turn ?? "")) row.dataset.speaker = turn ?? "";
    row.classList.toggle("corrected", sentence.corrected);
    row.classList.toggle("excluded", sentence.excluded);
    return { ...sentence, node };
  });
}
