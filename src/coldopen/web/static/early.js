// A film's transcript and chapters, to read while its teaser is still being made.

import { clock, h } from "./dom.js";

const BLOCK = 40; // sentences, which the browser lays out only when they come into view

/** Space is to scroll the words, and would otherwise press Cancel. */
const takeFocus = (element) => void element?.focus();

function goTo(start) {
  const rows = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".early p"));
  [...rows].find((row) => Number(row.dataset.start) >= start)?.scrollIntoView();
}

const chapter = ({ start, title }) =>
  h("li", {}, h("button", { onClick: () => goTo(start) }, h("span.hint", {}, clock(start)), title));

function sentence({ start, speaker, text }, index, all) {
  const changes = speaker !== all[index - 1]?.speaker;
  const marks = { "data-start": start, "data-time": clock(start) };
  return h("p", { ...marks, "data-speaker": changes ? speaker : null }, h("span", {}, text));
}

/** The panels for what has been found. Keep the result: drawing the same one again is free. */
export function earlyView({ sentences = [], chapters = undefined }) {
  if (!sentences.length && !chapters) return undefined;
  const rows = sentences.map(sentence);
  const blocks = Array.from({ length: Math.ceil(rows.length / BLOCK) }, (_, number) =>
    h("div", {}, rows.slice(number * BLOCK, (number + 1) * BLOCK)),
  );
  return h(
    "div.early",
    { key: "early" },
    h("h3", {}, "Chapters"),
    h("h3", {}, "Transcript"),
    h("ol", { "aria-label": "Chapters" }, chapters?.map(chapter)),
    h(
      "div.sentences",
      { ref: takeFocus, tabIndex: 0, role: "document", "aria-label": "Transcript" },
      blocks,
    ),
  );
}
