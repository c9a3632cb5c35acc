// The play button and clock, and the strip that shows the teaser's beats and shots in time.

import { $, clamp, clock, drag, h, icon, iconButton, redraw } from "./dom.js";
import { backToTeaser, onTeaser, player, seek, toggle } from "./player.js";
import { still } from "./stills.js";
import { on, select, state } from "./store.js";

const button = iconButton("play", "Play or pause (Space)", toggle);
const time = h("span.time");
const back = h("button", { onclick: backToTeaser, hidden: true }, "Back to the teaser");
const head = h("div.head");
const strip = $("#strip");
const share = (frames) => `${(100 * frames) / state.plan.reel.frames}%`;
const holding = (parts, frame) => parts.findLastIndex(({ at }) => at <= frame);

function drawStrip() {
  const span = ({ at, frames }) => ({ left: share(at), width: share(frames) });
  const parts = state.plan.beats.map((beat) => {
    const chosen = beat.id === state.selected;
    const shots = beat.shots.map((shot, index) =>
      h(
        chosen && index === state.shot ? "div.cut.chosen" : "div.cut",
        { style: span(shot) },
        still(shot.source, shot.poster),
      ),
    );
    const look = `div.part.${beat.kind}${chosen ? ".chosen" : ""}`;
    return [shots, h(look, { style: span(beat), title: beat.text, dir: "auto" }, beat.text)];
  });
  redraw(strip, parts, head);
  strip.ariaValueMax = state.plan.reel.frames - 1;
}

function drawPlayhead() {
  const { reel, frame, playing } = player;
  const seconds = frame / reel.rate;
  if (button.firstChild.matches(".pause") !== playing) {
    button.replaceChildren(icon(playing ? "pause" : "play"));
  }
  back.hidden = $("#showing").hidden = onTeaser();
  $("#showing").textContent = reel.label ?? "";
  if (!onTeaser()) {
    time.textContent = `${clock(reel.start + seconds, 1)} in the film`;
    return;
  }
  time.textContent = `${clock(seconds, 1)} / ${clock(reel.frames / reel.rate, 1)}`;
  head.style.left = share(frame);
  Object.assign(strip, { ariaValueNow: frame, ariaValueText: clock(seconds, 1) });
}

function scrub({ clientX }) {
  const { left, width } = strip.getBoundingClientRect();
  const frame = Math.floor(clamp((clientX - left) / width, 0, 0.9999) * state.plan.reel.frames);
  seek(frame);
  return frame;
}

export function start() {
  $("#transport").append(button, time, back);
  Object.assign(strip, { tabIndex: 0, role: "slider", ariaLabel: "Position", ariaValueMin: 0 });
  strip.onpointerdown = (event) => {
    let frame = scrub(event);
    drag(
      event,
      (moved) => (frame = scrub(moved)),
      () => {
        const beat = state.plan.beats[holding(state.plan.beats, frame)];
        select(beat.id, Math.max(0, holding(beat.shots, frame)));
      },
    );
  };
  on("plan", drawStrip);
  on("selection", drawStrip);
  on("playhead", drawPlayhead);
}
