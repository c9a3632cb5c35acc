// A quote among the words around it, with a handle at each end that moves word by word.

import { clamp, drag, h } from "./dom.js";
import { isHeardIn, wordsIn, wordsSpan } from "./predictions.js";
import { bare } from "./search.js";
import { edit, findBeat, saved, state } from "./store.js";

const CONTEXT = 9; // words on each side
const REACH = 10; // seconds in which to look for them

/** The quote's own words, which a better transcriber may have heard, among the transcript's. */
function around(/** @type {import("./documents").Beat} */ { sound, words }) {
  const { source } = sound;
  const own = words.length ? words : wordsIn(state.transcript, sound);
  if (!own.length) return [];
  const [{ start }, { end }] = [own[0], own.at(-1)];
  const before = wordsIn(state.transcript, { source, start: start - REACH, end: start });
  const after = wordsIn(state.transcript, { source, start: end, end: end + REACH });
  if (before.length && bare(before.at(-1).text) === bare(own[0].text)) before.pop();
  if (after.length && bare(after[0].text) === bare(own.at(-1).text)) after.shift();
  return [...before.slice(-CONTEXT), ...own, ...after.slice(0, CONTEXT)];
}

export function quoteTrimmer({ id, omit }) {
  const words = around(saved.plan.beats.find((beat) => beat.id === id) ?? findBeat(id));
  const ends = () => {
    const heard = isHeardIn(wordsSpan(findBeat(id)));
    return { start: words.findIndex(heard), end: words.findLastIndex(heard) };
  };
  const now = ends();
  if (now.start < 0) return undefined;

  function set(side, index) {
    const { start, end } = ends();
    const to = side === "start" ? clamp(index, 0, end) : clamp(index, start, words.length - 1);
    if (to === ends()[side]) return;
    const operation = { op: "trim_quote", beat: id, [side]: words[to][side] };
    edit(operation, "trim a quote", { control: `quote ${side} ${id}`, settles: true });
  }

  const handle = (side, label) =>
    h(`span.handle.${side}`, {
      key: side,
      role: "slider",
      tabIndex: 0,
      title: label,
      "data-side": side,
      "aria-label": label,
      "aria-valuemin": 0,
      "aria-valuemax": words.length - 1,
      "aria-valuenow": now[side],
      "aria-valuetext": words[now[side]].text,
      onKeyDown(event) {
        const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!way || event.altKey) return;
        event.preventDefault();
        set(side, now[side] + way);
      },
    });

  const word = (each, index) => {
    const heard = now.start <= index && index <= now.end;
    const omitted = omit.some((part) => isHeardIn(part)(each));
    const properties = {
      key: index,
      title: "Move the nearer end here",
      "data-index": index,
      onClick: ({ detail }) =>
        detail < 2 && set(2 * index < now.start + now.end ? "start" : "end", index),
    };
    return [
      index === now.start && handle("start", "Start of the quote"),
      h(
        omitted ? "span.omitted" : heard ? "span.heard" : "span",
        properties,
        `${each.text.trim()} `,
      ),
      index === now.end && handle("end", "End of the quote"),
    ].filter(Boolean);
  };

  // The paragraph follows the pointer, since a handle lets go of it when it moves among the words.
  function onPointerDown(event) {
    const { side } = event.target.dataset;
    if (!side) return;
    drag(event, ({ clientX, clientY }) => {
      const index = document.elementFromPoint(clientX, clientY)?.getAttribute("data-index");
      if (index) set(side, Number(index));
    });
  }
  return h("p.words", { dir: "auto", onPointerDown }, words.flatMap(word));
}
