// A quote among the words around it, with a handle at each end that moves word by word.

import { clamp, debounced, drag, h } from "./dom.js";
import { wordsIn } from "./transcript.js";

const CONTEXT = 9; // words on each side
const REACH = 10; // seconds in which to look for them

export function quoteTrimmer(sound, save) {
  const near = wordsIn({ ...sound, start: sound.start - REACH, end: sound.end + REACH });
  const heard = ({ start, end }) =>
    sound.start <= (start + end) / 2 && (start + end) / 2 <= sound.end;
  const [first, last] = [near.findIndex(heard), near.findLastIndex(heard)];
  if (first < 0) return undefined;
  const words = near.slice(Math.max(0, first - CONTEXT), last + 1 + CONTEXT);
  const was = { start: words.findIndex(heard), end: words.findLastIndex(heard) };
  const now = { ...was };
  const spans = words.map(({ text }, index) =>
    h(
      "span",
      {
        title: "Move the nearer end here",
        onclick: () => {
          set(2 * index < now.start + now.end ? "start" : "end", index);
          commit();
        },
      },
      text,
    ),
  );
  const element = h(
    "p.words",
    { dir: "auto" },
    spans.map((span) => [span, " "]),
  );

  function set(side, index) {
    const [low, high] = side === "start" ? [0, now.end] : [now.start, words.length - 1];
    now[side] = clamp(index, low, high);
    element.dataset.dirty = "";
    draw();
  }

  function commit() {
    delete element.dataset.dirty;
    const time = (side) => (now[side] === was[side] ? sound : words[now[side]])[side];
    if (now.start !== was.start || now.end !== was.end)
      save({ start: time("start"), end: time("end") });
  }
  const commitSoon = debounced(350, commit);

  const handle = (side, label) =>
    h(`span.handle.${side}`, {
      role: "slider",
      tabIndex: 0,
      title: label,
      "aria-label": label,
      "data-key": `quote ${side}`,
      ariaValueMin: 0,
      ariaValueMax: words.length - 1,
      onkeydown(event) {
        const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!way || event.altKey) return;
        event.preventDefault();
        set(side, now[side] + way);
        handles[side].focus();
        commitSoon();
      },
    });
  const handles = {
    start: handle("start", "Start of the quote"),
    end: handle("end", "End of the quote"),
  };

  // The paragraph follows the pointer, since a handle lets go of it when it moves among the words.
  element.onpointerdown = (event) => {
    const side = Object.keys(handles).find((key) => handles[key] === event.target);
    if (!side) return;
    drag(
      event,
      ({ clientX, clientY }) => {
        const index = spans.indexOf(document.elementFromPoint(clientX, clientY));
        if (index >= 0) set(side, index);
      },
      commit,
    );
  };

  function draw() {
    spans.forEach((span, index) =>
      span.classList.toggle("heard", now.start <= index && index <= now.end),
    );
    spans[now.start].before(handles.start);
    spans[now.end].after(handles.end);
    for (const [side, each] of Object.entries(handles)) {
      Object.assign(each, { ariaValueNow: now[side], ariaValueText: words[now[side]].text });
    }
  }
  draw();
  return element;
}
