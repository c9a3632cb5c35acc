// A strip of the film around a shot, with a handle at each end. The middle slips both.

import { url } from "./api.js";
import { clamp, clock, debounced, drag, h } from "./dom.js";
import { backToTeaser, peek } from "./player.js";
import { image } from "./stills.js";
import { film } from "./store.js";

const SHORTEST = 0.2;
let view; // it stays put while the shot moves about inside it

function moveView({ source, start, end }) {
  const { duration } = film(source);
  const around = (seconds) => [Math.max(0, start - seconds), Math.min(duration, end + seconds)];
  const holds = view?.source === source && view.start <= around(1)[0] && around(1)[1] <= view.end;
  if (holds && view.end - view.start < 2 * (end - start) + 12) return view;
  const [low, high] = around(3);
  return (view = { source, start: Math.floor(low), end: Math.min(duration, Math.ceil(high)) });
}

export function trimmer(excerpt, save) {
  const { source, room } = excerpt;
  const view = moveView(excerpt);
  const frame = 1 / film(source).picture.rate;
  const now = { start: excerpt.start, end: excerpt.end };
  const share = (seconds) => `${(100 * seconds) / (view.end - view.start)}%`;
  const place = ({ start, end }) => ({
    left: share(start - view.start),
    width: share(end - start),
  });

  function set(side, time) {
    const length = now.end - now.start;
    if (side === "both") {
      now.start = clamp(time, view.start, view.end - length);
      now.end = now.start + length;
    } else {
      const [low, high] =
        side === "start" ? [view.start, now.end - SHORTEST] : [now.start + SHORTEST, view.end];
      now[side] = clamp(time, low, high);
    }
    if (side === "end") peek(source, now.end - frame, "Last frame");
    else peek(source, now.start, "First frame");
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
      set(side, time() + way * frame * (event.shiftKey ? 10 : 1));
      commitSoon();
    };
    return h(`div.handle.${side}`, {
      role: "slider",
      tabIndex: 0,
      title: label,
      "aria-label": label,
      "data-key": `shot ${side}`,
      ariaValueMin: view.start,
      ariaValueMax: view.end,
      onpointerdown,
      onkeydown,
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

  const range = h(
    "div.range",
    {},
    handle("start", "Start of the shot"),
    handle("both", "Slip the shot"),
    handle("end", "End of the shot"),
  );
  const reading = h("span.hint.time");
  const element = h(
    "div.trimmer",
    {},
    image(url("strip", view)),
    range,
    room && h("div.room", { style: place(room), title: "Picture without a cut" }),
  );
  draw();
  return { element, reading };
}
