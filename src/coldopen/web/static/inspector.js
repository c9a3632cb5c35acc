// The selected beat: its evidence, the trim and crop of its shots, and other pictures.

import { get } from "./api.js";
import { toast } from "./dialogs.js";
import { clock, counted, h, icon, iconButton, mount, redraw } from "./dom.js";
import { pictures } from "./pictures.js";
import { playExcerpt, seek } from "./player.js";
import { quoteTrimmer } from "./quote.js";
import { choose } from "./script.js";
import { allSent, beat, edit, film, offerUndo, select, state } from "./store.js";
import { reveal } from "./transcript.js";
import { named, trimmer } from "./trimmer.js";

const MODES = { auto: "Follow the subject", fill: "Hold still", fit: "Whole picture" };
const VERDICTS = {
  true: ["span.good", "The evidence supports it."],
  false: ["span.bad", "The evidence does not support it."],
  waiting: ["span.hint", "Checking…"],
  undefined: ["span.hint", ""],
};
const verdicts = new Map(); // by a line's words and evidence

const section = (title, tools, ...content) =>
  h("section", { key: title }, h("div.row", {}, h("h3", {}, title), tools), content);

function evidence(
  /** @type {import("./documents").Beat} */ { id, kind, text, evidence: sources, sound },
) {
  if (kind !== "narration" || sound || !text) return undefined;
  const key = JSON.stringify([text, sources]);
  async function check() {
    verdicts.set(key, "waiting");
    redraw();
    try {
      await allSent();
      verdicts.set(key, (await get("support", { beat: id })).supported);
    } finally {
      if (verdicts.get(key) === "waiting") verdicts.delete(key);
      redraw();
    }
  }
  const rows = sources.map((excerpt) =>
    h(
      "button.evidence",
      {
        title: "Play this part of the film",
        onClick() {
          playExcerpt(excerpt, "Evidence");
          reveal(excerpt);
        },
      },
      icon("play"),
      h("span.time", {}, clock(excerpt.start)),
      h("span", { dir: "auto" }, excerpt.text),
    ),
  );
  const [look, verdict] = VERDICTS[verdicts.get(key)];
  return section(
    "Evidence",
    [
      h(look, { role: "status" }, verdict),
      rows.length > 0 && h("button.small", { onClick: check }, "Check the line"),
    ],
    rows.length
      ? rows
      : h("p.hint", {}, "None yet. Select words in the transcript to give it some."),
  );
}

function quote(shown) {
  const { id, kind, sound, text, omit, speaker } = shown;
  if (kind !== "quote" || !sound || !text) return undefined;
  const tight = omit.length > 0;
  async function tighten() {
    const label = tight ? "restore the pauses" : "cut the hesitations";
    const done = await edit({ op: "tighten", beat: id, tight: !tight }, label);
    if (done && !tight && beat().id === id && !beat().omit.length)
      toast("This quote has no hesitation that can be cut cleanly.");
  }
  const seconds = omit.reduce((sum, { start, end }) => sum + end - start, 0);
  const notes = [
    `${clock(sound.start, 2)} – ${clock(sound.end, 2)}`,
    speaker,
    tight && `${counted(omit.length, "cut")}, ${seconds.toFixed(1)} s less`,
  ];
  return section(
    "Quote",
    [
      h("span.hint.time", {}, notes.filter(Boolean).join(" · ")),
      h("button.small", { onClick: tighten, "aria-pressed": tight }, "Cut ums and pauses"),
      h("button.small", { onClick: () => reveal(sound) }, "Show in the transcript"),
    ],
    quoteTrimmer(shown),
  );
}

function framing(id, shot) {
  const { crop, source, at } = shot;
  const excess = film(source).picture.shape / state.plan.reel.shape;
  const reshaped = Math.abs(excess - 1) > 0.01;
  const save = (changed, control = "") => {
    if (at !== undefined) seek(at, at + shot.frames);
    edit({ op: "crop", beat: id, shot: named(shot), crop: changed }, "reframe a shot", { control });
  };
  const slider = (key, label, min, max, more = {}) =>
    h(
      "label.row",
      { key },
      label,
      h("input", {
        type: "range",
        min,
        max,
        step: 0.02,
        value: crop[key],
        onInput: ({ target }) =>
          save({ [key]: target.valueAsNumber, ...more }, `${key} ${id} ${state.shot}`),
      }),
    );
  const cropped = (side) => crop.zoom > 1 || (reshaped && crop.mode !== "fit" && side);
  const held = crop.mode === "auto" ? { mode: "fill" } : { mode: crop.mode };
  return h(
    "div.row.framing",
    {},
    slider("zoom", "Zoom", 1, 3),
    cropped(excess > 1) && slider("x", "Across", 0, 1, held),
    cropped(excess < 1) && slider("y", "Down", 0, 1, held),
    (reshaped || crop.zoom > 1) &&
      h(
        "select",
        {
          "aria-label": "Framing",
          value: crop.mode,
          onChange: ({ target }) => save({ mode: target.value }),
        },
        Object.entries(MODES).map(([value, label]) => h("option", { value }, label)),
      ),
  );
}

function shot({ id, shots, kind }) {
  const index = state.shot;
  const own = shots[index];
  if (!own) return undefined;
  const shift = (to) => () => {
    edit({ op: "move_shot", beat: id, shot: named(own), to }, "move a shot");
    select(id, to);
  };
  const remove = () => {
    edit({ op: "remove_shot", beat: id, shot: named(own) }, "remove a shot");
    offerUndo("Removed the shot.");
  };
  const numbers = shots.map((_, n) =>
    h(
      "button.small",
      {
        "aria-pressed": n === index,
        "aria-label": `Edit shot ${n + 1}`,
        onClick: () => choose(id, n),
      },
      n + 1,
    ),
  );
  const length = (own.end - own.start).toFixed(2);
  return section(
    "Shot",
    [
      shots.length > 1 && numbers,
      h("span.hint.time", {}, `${clock(own.start, 2)} – ${clock(own.end, 2)} · ${length} s`),
      iconButton("left", "Move the shot earlier", shift(index - 1), { disabled: index === 0 }),
      iconButton("right", "Move the shot later", shift(index + 1), { disabled: !shots[index + 1] }),
      iconButton("bin", "Remove the shot", remove, {
        disabled: shots.length === 1 && kind !== "title",
      }),
    ],
    trimmer(id, own),
    framing(id, own),
  );
}

export const start = () =>
  mount("#inspector", () => [
    beat().reason && section("Why", h("span.hint", { dir: "auto" }, beat().reason)),
    evidence(beat()),
    quote(beat()),
    shot(beat()),
    state.plan.sources.some(({ picture }) => picture) && pictures(beat()),
  ]);
