// The levels of the three tracks, and the form that the teaser is delivered in.

import { h, mount } from "./dom.js";
import { look } from "./look.js";
import { choice, slider, tick } from "./settings.js";
import { edit, state } from "./store.js";

const TRACKS = { voice: "Narration", quotes: "Quotes", bed: "Music bed" };
const [OFF, FAINTEST] = [-60, -30]; // a slider's lowest position stands for silence
/** @type {Record<string, [string, [any, string][]]>} */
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

function level([track, label]) {
  const value = state.plan.levels[track];
  return slider(label, { min: FAINTEST, max: 12, step: 1, value }, decibels(value), (chosen) => {
    const values = { [track]: chosen <= FAINTEST ? OFF : chosen };
    edit({ op: "levels", values }, "set a level", { control: track, settles: true });
  });
}

const deliver = (values) => edit({ op: "delivery", values }, "change the format");

function panel() {
  const { delivery } = state.plan;
  return [
    h("h3", {}, "Levels"),
    Object.entries(TRACKS).map(level),
    h("h3", {}, "Format"),
    Object.entries(CHOICES).map(([key, [label, options]]) =>
      choice(label, options, delivery[key], (value) => deliver({ [key]: value })),
    ),
    h("h3", {}, "Captions"),
    tick("Burn the captions into the picture", delivery.captions, (captions) =>
      deliver({ captions }),
    ),
    look(),
  ];
}

export const start = () => mount("#output", () => state.tab === "output" && panel());
