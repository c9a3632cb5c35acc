// The play button and clock, and the strip that shows the teaser's beats and shots in time.

import { $, clamp, clock, drag, h, iconButton, mount } from "./dom.js";
import { backToTeaser, onTeaser, player, seek, toggle } from "./player.js";
import { still } from "./stills.js";
import { findBeat, on, saved, select, state } from "./store.js";
import { render } from "./vendor/preact.js";

const strip = $("#strip");
const share = (frames) => `${(100 * frames) / saved.plan.reel.frames}%`;
const holding = (parts, frame) => parts.findLastIndex(({ at }) => at <= frame);
const span = ({ at, frames }) => ({ left: share(at), width: share(frames) });

function parts(beat) {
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
}

/** This runs for every frame, so it draws only its own few elements. */
function drawPlayhead() {
  const { reel, frame, playing } = player;
  const seconds = frame / reel.rate;
  const time = onTeaser()
    ? `${clock(seconds, 1)} / ${clock(reel.frames / reel.rate, 1)}`
    : `${clock(reel.start + seconds, 1)} in the film`;
  const controls = [
    iconButton(playing ? "pause" : "play", "Play or pause (Space)", toggle, { "data-repeats": "" }),
    h("span.time", {}, time),
    !onTeaser() && h("button", { onClick: backToTeaser }, "Back to the teaser"),
  ];
  render(controls, $("#transport"));
  Object.assign($("#showing"), { hidden: onTeaser(), textContent: reel.label ?? "" });
  if (!onTeaser()) return;
  $("#strip .head").style.left = share(frame);
  Object.assign(strip, {
    ariaValueMax: reel.frames - 1,
    ariaValueNow: frame,
    ariaValueText: clock(seconds, 1),
  });
}

function scrub({ clientX }) {
  const { left, width } = strip.getBoundingClientRect();
  seek(Math.floor(clamp((clientX - left) / width, 0, 0.9999) * saved.plan.reel.frames));
}

function selectUnderPlayhead() {
  const { id, shots } = saved.plan.beats[holding(saved.plan.beats, player.frame)];
  if (findBeat(id)) select(id, Math.max(0, holding(shots, player.frame)));
}

export function start() {
  mount("#cuts", () => saved.plan.beats.map(parts));
  strip.onpointerdown = (event) => {
    scrub(event);
    drag(event, scrub, selectUnderPlayhead);
  };
  on("playhead", drawPlayhead);
}
