// The selected beat: its evidence, the trim and crop of its shots, and other pictures.

import { get } from "./api.js";
import { $, clamp, clock, h, icon, iconButton, redraw } from "./dom.js";
import * as pictures from "./pictures.js";
import { playExcerpt, seek } from "./player.js";
import { quoteTrimmer } from "./quote.js";
import { choose } from "./script.js";
import { beat, change, film, on, select, state } from "./store.js";
import { reveal } from "./transcript.js";
import { trimmer } from "./trimmer.js";

const top = h("div");

/** Edits to the shot that is selected now, even if one is saved after the selection has moved on. */
function editor() {
  const [id, index] = [state.selected, state.shot];
  return async (what, label, then = index) => {
    const saved = await change("plan", { beat: id, shot: index, ...what }, label);
    if (!saved || state.selected !== id) return;
    select(id, clamp(then, 0, Math.max(0, beat().shots.length - 1)));
    seek((beat().shots[state.shot] ?? beat()).at);
  };
}

function evidence({ id, kind, text, evidence: sources, sound }) {
  if (kind !== "narration" || sound || !text) return undefined;
  const verdict = h("span.hint", { role: "status" });
  async function check() {
    verdict.textContent = "Checking…";
    const { supported } = await get("support", { beat: id }).finally(() =>
      verdict.replaceChildren(),
    );
    verdict.className = supported ? "good" : "bad";
    verdict.textContent = supported
      ? "The evidence supports it."
      : "The evidence does not support it.";
  }
  const rows = sources.map((excerpt, index) =>
    h(
      "button.evidence",
      {
        title: "Play this part of the film",
        "data-key": `evidence ${index}`,
        onclick: () => {
          playExcerpt(excerpt, "Evidence");
          reveal(excerpt);
        },
      },
      icon("play"),
      h("span.time", {}, clock(excerpt.start)),
      h("span", { dir: "auto" }, excerpt.text),
    ),
  );
  return h(
    "section",
    {},
    h(
      "div.row",
      {},
      h("h3", {}, "Evidence"),
      verdict,
      rows.length > 0 &&
        h("button.small", { onclick: check, "data-key": "check" }, "Check the line"),
    ),
    rows.length
      ? rows
      : h("p.hint", {}, "None yet. Select words in the transcript to give it some."),
  );
}

function quote({ kind, sound, text }, edit) {
  if (kind !== "quote" || !sound || !text) return undefined;
  const save = (span) => edit({ op: "trim_quote", ...span }, "trim a quote", 0);
  return h(
    "section",
    {},
    h(
      "div.row",
      {},
      h("h3", {}, "Quote"),
      h("span.hint.time", {}, `${clock(sound.start, 2)} – ${clock(sound.end, 2)}`),
      h(
        "button.small",
        { onclick: () => reveal(sound), "data-key": "show" },
        "Show in the transcript",
      ),
    ),
    quoteTrimmer(sound, save),
  );
}

function framing({ crop, source }, edit) {
  const { picture } = film(source);
  const excess = picture.shape / state.plan.reel.shape;
  const reshaped = Math.abs(excess - 1) > 0.01;
  const save = (changed) => edit({ op: "crop", crop: { ...crop, ...changed } }, "reframe a shot");
  const slider = (key, label, min, max) =>
    h(
      "label.row",
      {},
      label,
      h("input", {
        type: "range",
        min,
        max,
        step: 0.02,
        value: crop[key],
        "data-key": key,
        onchange: ({ target }) => save({ [key]: target.valueAsNumber }),
      }),
    );
  const cropped = (side) => crop.zoom > 1 || (reshaped && crop.mode === "fill" && side);
  return h(
    "div.row.framing",
    {},
    slider("zoom", "Zoom", 1, 3),
    cropped(excess > 1) && slider("x", "Across", 0, 1),
    cropped(excess < 1) && slider("y", "Down", 0, 1),
    reshaped &&
      h(
        "label.row",
        {},
        h("input", {
          type: "checkbox",
          checked: crop.mode === "fit",
          "data-key": "fit",
          onchange: ({ target }) => save({ mode: target.checked ? "fit" : "fill" }),
        }),
        "Whole picture",
      ),
  );
}

function shot({ id, shots, kind }, edit) {
  const index = state.shot;
  if (!shots.length) return undefined;
  const save = (span) => edit({ op: "trim", ...span }, "trim a shot");
  const { element, reading } = trimmer(shots[index], save);
  const shift = (to) => () => edit({ op: "move_shot", to }, "move a shot", to);
  const numbers = shots.map((_, i) =>
    h(
      "button.small",
      {
        "aria-pressed": i === index,
        "aria-label": `Edit shot ${i + 1}`,
        "data-key": `shot ${i}`,
        onclick: () => choose(id, i),
      },
      i + 1,
    ),
  );
  return h(
    "section",
    {},
    h(
      "div.row",
      {},
      h("h3", {}, "Shot"),
      shots.length > 1 && numbers,
      reading,
      iconButton("left", "Move the shot earlier", shift(index - 1), { disabled: index === 0 }),
      iconButton("right", "Move the shot later", shift(index + 1), { disabled: !shots[index + 1] }),
      iconButton("bin", "Remove the shot", () => edit({ op: "remove_shot" }, "remove a shot"), {
        disabled: shots.length === 1 && kind !== "title",
      }),
    ),
    element,
    framing(shots[index], edit),
  );
}

export function start() {
  const draw = () =>
    beat() && redraw(top, evidence(beat()), quote(beat(), editor()), shot(beat(), editor()));
  $("#inspector").append(top, pictures.element);
  pictures.start();
  on("selection", draw);
  on("transcript", () => state.plan && draw());
}
