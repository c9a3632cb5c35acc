// Other pictures for a shot: the ranked alternatives, or those found by a description.

import { get } from "./api.js";
import { $, clock, debounced, h, iconButton, redraw } from "./dom.js";
import { playExcerpt } from "./player.js";
import { playWhenSaved } from "./script.js";
import { still } from "./stills.js";
import { beat, edit, select, state } from "./store.js";
import { named } from "./trimmer.js";

const found = new Map(); // by the words that were asked for; undefined while they are on their way
let query = "";
let last = [];

function picturesOf(text) {
  if (!found.has(text)) {
    found.set(text, undefined);
    get("pictures", { text: text.slice(0, 200) }).then(
      (results) => {
        found.set(text, results);
        redraw();
      },
      () => found.set(text, []),
    );
  }
  return found.get(text);
}

function search({ target }) {
  query = target.value.trim();
  redraw();
}

function use({ source, poster: time }, added) {
  const { id, shots } = beat();
  const shot = shots.length ? named(shots[state.shot]) : undefined;
  if (shot && !added) edit({ op: "swap", beat: id, shot, source, time }, "swap a shot");
  else {
    edit({ op: "add_shot", beat: id, after: shot, source, time }, "add a shot");
    select(id, shot ? state.shot + 1 : 0);
  }
  playWhenSaved(id, state.shot);
}

const isUsed = ({ source, poster }) =>
  state.plan.beats.some(({ shots }) =>
    shots.some((shot) => shot.source === source && shot.start <= poster && poster < shot.end),
  );

function tile(picture) {
  const at = clock(picture.poster);
  return h(
    "div.tile",
    {},
    h(
      "button.thumb",
      {
        title: "Use this picture",
        "aria-label": `Use the picture at ${at}`,
        onClick: () => use(picture, false),
      },
      still(picture.source, picture.poster),
      h("span.stamp", {}, at, isUsed(picture) && " · in use"),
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
}

const searchSoon = debounced(120, search);

/** A beat without alternatives, such as a quote, is offered what its words bring to mind. */
export function pictures({ alternatives, text }) {
  const offered = query
    ? picturesOf(query)
    : alternatives.length || !text
      ? alternatives
      : picturesOf(text);
  last = offered ?? (query ? last : []);
  const input = h("input", {
    type: "search",
    id: "describe",
    maxLength: 200,
    placeholder: "Describe a picture, such as “boat at night”",
    "aria-label": "Find a picture",
    onInput: searchSoon,
    onKeyDown(event) {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      search(event);
      $("#inspector .grid[aria-busy=false] button")?.focus();
    },
  });
  return h(
    "section",
    { key: "pictures" },
    h("div.row", {}, h("h3", {}, query ? "Found in the film" : "Alternatives"), input),
    h(
      "div.grid",
      { "aria-label": "Pictures", role: "group", "aria-busy": !offered },
      last.length ? last.map(tile) : h("p.hint", {}, "Describe a picture to find one."),
    ),
  );
}
