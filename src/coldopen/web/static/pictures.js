// Other pictures for a shot: the ranked alternatives, or those found by a description.

import { get } from "./api.js";
import { clock, debounced, h, iconButton, redraw } from "./dom.js";
import { playBeat, playExcerpt } from "./player.js";
import { still } from "./stills.js";
import { beat, change, on, select, state } from "./store.js";

const grid = h("div.grid", { "aria-label": "Pictures", role: "group" });
const heading = h("h3");
export const query = h("input", {
  type: "search",
  maxLength: 200,
  "data-key": "describe",
  placeholder: "Describe a picture, such as “boat at night”",
  "aria-label": "Find a picture",
});
export const element = h("section", {}, h("div.row", {}, heading, query), grid);
const suggested = new Map();
let found; // undefined while the alternatives are shown

async function search() {
  const text = query.value.trim();
  grid.ariaBusy = true;
  try {
    const results = text ? await get("pictures", { text }) : undefined;
    if (text !== query.value.trim()) return;
    found = results;
    draw();
  } finally {
    grid.ariaBusy = false;
  }
}

/** For a beat without alternatives, such as a quote: the pictures that its words bring to mind. */
async function suggest(text) {
  suggested.set(text, []);
  suggested.set(text, await get("pictures", { text: text.slice(0, 200) }));
  draw();
}

async function use({ source, poster }, added) {
  const { id, shots } = beat();
  const shot = added && shots.length ? state.shot + 1 : state.shot;
  const op = added || !shots.length ? "add_shot" : "swap";
  const label = op === "swap" ? "swap a shot" : "add a shot";
  if (!(await change("plan", { op, beat: id, shot, source, time: poster }, label))) return;
  select(id, Math.min(shot, beat().shots.length - 1));
  playBeat(beat().shots[state.shot]);
}

function draw() {
  const { alternatives, text } = beat();
  if (!found && !alternatives.length && text && !suggested.has(text)) suggest(text);
  const pictures = found ?? (alternatives.length ? alternatives : (suggested.get(text) ?? []));
  heading.textContent = found ? "Found in the film" : "Alternatives";
  const used = ({ source, poster }) =>
    state.plan.beats.some(({ shots }) =>
      shots.some((shot) => shot.source === source && shot.start <= poster && poster < shot.end),
    );
  const tiles = pictures.map((picture, index) => {
    const at = clock(picture.poster);
    return h(
      "div.tile",
      {},
      h(
        "button.thumb",
        {
          title: "Use this picture",
          "aria-label": `Use the picture at ${at}`,
          "data-key": index,
          onclick: () => use(picture, false),
        },
        still(picture.source, picture.poster),
        h("span.stamp", {}, at, used(picture) && " · in use"),
      ),
      h(
        "div.over",
        {},
        iconButton("play", `Play the picture at ${at}`, () =>
          playExcerpt(picture, "Another picture"),
        ),
        iconButton("plus", `Add the picture at ${at} as another shot`, () => use(picture, true)),
      ),
    );
  });
  const empty = h("p.hint", {}, "Describe a picture to find one.");
  redraw(grid, tiles.length ? tiles : empty);
}

export function start() {
  query.oninput = debounced(120, search);
  query.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    search().then(() => grid.querySelector("button")?.focus());
  };
  on("selection", draw);
}
