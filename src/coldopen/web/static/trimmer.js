// A strip of the film around an excerpt, with a handle at each end. The middle slips both.

import { url } from "./api.js";
import { clamp, clock, debounced, drag, h } from "./dom.js";
import { backToTeaser, peek } from "./player.js";
import { image } from "./stills.js";
import { film } from "./store.js";

const SHORTEST = 0.2;
const views = new Map(); // a strip stays put while the excerpt moves about inside it

function viewFor(name, { source, start, end }) {
  const { duration } = film(source);
  const [low, high] = [Math.max(0, start - 1), Math.min(duration, end + 1)];
  const old = views.get(name);
  const fits = old?.source === source && old.start <= low && high <= old.end;
  if (fits && old.end - old.start < 2 * (end - start) + 12) return old;
  const view = { source, start: Math.max(0, Math.floor(start - 3)), end: Math.min(duration, Math.ceil(end + 3)) };
  views.set(name, view);
  return view;
}

/** `words`, if given, are the [start, end, text] of those spoken nearby: the handles snap to them. */
export function trimmer(name, excerpt, save, wordsIn) {
  const { source, room } = excerpt;
  const view = viewFor(name, excerpt);
  const { picture } = film(source);
  const words = wordsIn?.(view) ?? [];
  const frame = 1 / (picture?.rate ?? 25);
  const now = { start: excerpt.start, end: excerpt.end };
  const share = (seconds) => `${(100 * seconds) / (view.end - view.start)}%`;
  const place = ({ start, end }) => ({ left: share(start - view.start), width: share(end - start) });
  const stops = (side) => words.map((word) => word[side === "start" ? 0 : 1]);
  const nearest = (times, time) =>
    times.reduce((a, b) => (Math.abs(b - time) < Math.abs(a - time) ? b : a), times[0] ?? time);

  function set(side, time) {
    const length = now.end - now.start;
    if (side === "both") {
      now.start = clamp(time, view.start, view.end - length);
      now.end = now.start + length;
    } else {
      const [low, high] =
        side === "start" ? [view.start, now.end - SHORTEST] : [now.start + SHORTEST, view.end];
      now[side] = clamp(nearest(stops(side), time), low, high);
    }
    if (picture) peek(source, side === "end" ? now.end - frame : now.start, side === "end" ? "Last frame" : "First frame");
    draw();
  }

  function commit() {
    delete element.dataset.dirty;
    if (now.start !== excerpt.start || now.end !== excerpt.end) save({ ...now });
    else backToTeaser();
  }
  const commitSoon = debounced(350, commit);

  function handle(side, label) {
    const time = () => now[side === "end" ? "end" : "start"];
    const onpointerdown = (event) => {
      const [from, x] = [time(), event.clientX];
      const scale = (view.end - view.start) / element.clientWidth;
      element.dataset.dirty = "";
      drag(event, ({ clientX }) => set(side, from + (clientX - x) * scale), commit);
    };
    const onkeydown = (event) => {
      const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!way || event.altKey) return;
      event.preventDefault();
      element.dataset.dirty = "";
      const beyond = side === "both" ? [] : stops(side).filter((at) => way * (at - time()) > 0.15);
      const nudged = time() + way * frame * (event.shiftKey ? 10 : 1);
      set(side, beyond.length ? nearest(beyond, time()) : nudged);
      commitSoon();
    };
    return h(`div.handle.${side}`, {
      role: "slider", tabIndex: 0, title: label, "aria-label": label, "data-key": `${name} ${side}`,
      ariaValueMin: view.start, ariaValueMax: view.end, onpointerdown, onkeydown,
    });
  }

  function draw() {
    Object.assign(range.style, place(now));
    for (const part of range.children) {
      const time = part.matches(".end") ? now.end : now.start;
      Object.assign(part, { ariaValueNow: time, ariaValueText: clock(time, 2) });
    }
    const length = (now.end - now.start).toFixed(2);
    reading.textContent = `${clock(now.start, 2)} – ${clock(now.end, 2)} · ${length} s`;
  }

  const range = h("div.range", {},
    handle("start", `Start of the ${name}`),
    !wordsIn && handle("both", `Slip the ${name}`),
    handle("end", `End of the ${name}`));
  const reading = h("span.hint.time");
  const spoken = words.map(([start, end, text]) => h("span.word", { style: place({ start, end }), title: text }, text));
  const element = h(wordsIn ? "div.trimmer.words" : "div.trimmer", {},
    wordsIn ? spoken : image(url("strip", view)),
    range,
    room && h("div.room", { style: place(room), title: "Picture without a cut" }));
  draw();
  return { element, reading };
}
