// The levels of the three tracks, and the form that the teaser is delivered in.

import { $, h, redraw } from "./dom.js";
import { change, on } from "./store.js";

const TRACKS = { voice: "Narration", quotes: "Quotes", bed: "Music bed" };
const [OFF, FAINTEST] = [-60, -30]; // a slider's lowest position stands for silence
export const CHOICES = {
  aspect: [
    "Shape",
    [
      ["source", "As the film"],
      ["16:9", "Wide, 16:9"],
      ["9:16", "Vertical, 9:16"],
      ["1:1", "Square, 1:1"],
    ],
  ],
  size: [
    "Size",
    [
      [null, "As the film, up to 1080p"],
      [720, "720p"],
      [1080, "1080p"],
      [2160, "2160p"],
    ],
  ],
  codec: [
    "Codec",
    [
      ["h264", "H.264"],
      ["prores", "ProRes"],
    ],
  ],
  loudness: [
    "Loudness",
    [
      [-14, "−14 LUFS"],
      [-16, "−16 LUFS, for the web"],
      [-23, "−23 LUFS, for broadcast"],
    ],
  ],
};

const decibels = (level) =>
  level <= OFF ? "Off" : `${level > 0 ? "+" : ""}${level} dB`.replace("-", "−");

function level(track, value) {
  const chosen = () => (slider.valueAsNumber <= FAINTEST ? OFF : slider.valueAsNumber);
  const reading = h("output.time", {}, decibels(value));
  const slider = h("input", {
    type: "range",
    min: FAINTEST,
    max: 12,
    step: 1,
    value,
    "data-key": track,
    "aria-label": TRACKS[track],
    oninput: () => (reading.textContent = decibels(chosen())),
    onchange: () => change("plan", { op: "levels", values: { [track]: chosen() } }, "set a level"),
  });
  return h("label.setting", {}, TRACKS[track], slider, reading);
}

const deliver = (values) => change("plan", { op: "delivery", values }, "change the format");

function choice(key, value) {
  const [label, usual] = CHOICES[key];
  const options = usual.some(([known]) => known === value)
    ? usual
    : [...usual, [value, String(value)]];
  return h(
    "label.setting",
    {},
    label,
    h(
      "select",
      {
        "data-key": key,
        "aria-label": label,
        onchange: ({ target }) => deliver({ [key]: options[target.selectedIndex][0] }),
      },
      options.map(([option, text]) => h("option", { selected: option === value }, text)),
    ),
  );
}

function draw({ levels, delivery }) {
  redraw(
    $("#output"),
    h("h3", {}, "Levels"),
    Object.keys(TRACKS).map((track) => level(track, levels[track])),
    h("h3", {}, "Format"),
    Object.keys(CHOICES).map((key) => choice(key, delivery[key])),
    h(
      "label.row",
      {},
      h("input", {
        type: "checkbox",
        checked: delivery.captions,
        "data-key": "captions",
        onchange: ({ target }) => deliver({ captions: target.checked }),
      }),
      "Burn the captions into the picture",
    ),
  );
}

export const start = () => on("plan", draw);
