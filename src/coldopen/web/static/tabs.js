// The panels beside the preview. Each one's document is fetched when it is first shown.

import { $, h, mount } from "./dom.js";
import { film, load, on, state, update } from "./store.js";

const LABELS = {
  transcript: "Transcript",
  clips: "Clips",
  chapters: "Chapters",
  thumbnail: "Thumbnail",
  output: "Output",
};
const asked = new Set(["output"]);

function choose(name) {
  state.tab = name;
  update();
}

function tab(name, index, names) {
  const chosen = name === state.tab;
  const onKeyDown = (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!way) return;
    event.preventDefault();
    choose(names[index + way] ?? name);
    $(`#tab-${state.tab}`).focus();
  };
  const properties = {
    id: `tab-${name}`,
    role: "tab",
    "aria-controls": name,
    "aria-selected": chosen,
  };
  return h(
    "button",
    { ...properties, tabIndex: chosen ? 0 : -1, onClick: () => choose(name), onKeyDown },
    LABELS[name],
  );
}

async function showPanel() {
  const { tab } = state;
  for (const name of Object.keys(LABELS)) $(`#${name}`).hidden = name !== tab;
  if (asked.has(tab)) return;
  asked.add(tab);
  $(`#${tab}`).ariaBusy = "true";
  await load(tab);
  $(`#${tab}`).ariaBusy = "false";
}

export function start() {
  const names = Object.keys(LABELS).filter(
    (name) => name !== "thumbnail" || film(state.plan.film).picture,
  );
  mount("#tabs", () => names.map(tab));
  on("shown", showPanel);
}
