// A strip of the film around a shot, with a handle at each end. The middle slips both.

import { url } from "./api.js";
import { clamp, clock, drag, h } from "./dom.js";
import { peek } from "./player.js";
import { image } from "./stills.js";
import { edit, film, findBeat, state } from "./store.js";

const SHORTEST = 0.2;
let view; // it stays put while the shot moves about inside it
let dragging = false;

/** A shot as an operation names it: by what it shows, which holds even if it has been moved. */
export const named = ({ source, start, end }) => ({ source, start, end });

function moveView({ source, start, end }) {
  const { duration } = film(source);
  const around = (seconds) => [Math.max(0, start - seconds), Math.min(duration, end + seconds)];
  const holds = view?.source === source && view.start <= around(1)[0] && around(1)[1] <= view.end;
  if (dragging || (holds && view.end - view.start < 2 * (end - start) + 12)) return;
  const [low, high] = around(3);
  view = { source, start: Math.floor(low), end: Math.min(duration, Math.ceil(high)) };
}

function trim(id, side, time) {
  const shot = findBeat(id)?.shots[state.shot];
  if (!shot) return;
  const { source } = shot;
  let { start, end } = shot;
  if (side === "start") start = clamp(time, view.start, end - SHORTEST);
  else if (side === "end") end = clamp(time, start + SHORTEST, view.end);
  else {
    start = clamp(time, view.start, view.end - (end - start));
    end += start - shot.start;
  }
  if (side === "end") peek(source, end - 1 / film(source).picture.rate, "Last frame");
  else peek(source, start, "First frame");
  const how = { control: `trim ${id} ${state.shot}`, settles: true };
  edit({ op: "trim", beat: id, shot: named(shot), start, end }, "trim a shot", how);
}

export function trimmer(id, shot) {
  moveView(shot);
  const share = (seconds) => `${(100 * seconds) / (view.end - view.start)}%`;
  const place = ({ start, end }) => ({
    left: share(start - view.start),
    width: share(end - start),
  });

  function handle(side, label) {
    const time = shot[side === "end" ? "end" : "start"];
    return h(`div.handle.${side}`, {
      role: "slider",
      tabIndex: 0,
      title: label,
      "aria-label": label,
      "aria-valuemin": view.start,
      "aria-valuemax": view.end,
      "aria-valuenow": time,
      "aria-valuetext": clock(time, 2),
      onPointerDown(event) {
        const scale = (view.end - view.start) / event.target.closest(".trimmer").clientWidth;
        const moved = ({ clientX }) =>
          clientX !== event.clientX && trim(id, side, time + (clientX - event.clientX) * scale);
        dragging = true;
        drag(event, moved, () => (dragging = false));
      },
      onKeyDown(event) {
        const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (!way || event.altKey) return;
        event.preventDefault();
        trim(id, side, time + (way * (event.shiftKey ? 10 : 1)) / film(shot.source).picture.rate);
      },
    });
  }

  return h(
    "div.trimmer",
    {},
    image(url("strip", view)),
    h(
      "div.range",
      { style: place(shot) },
      handle("start", "Start of the shot"),
      handle("both", "Slip the shot"),
      handle("end", "End of the shot"),
    ),
    shot.room && h("div.room", { style: place(shot.room), title: "Picture without a cut" }),
  );
}
