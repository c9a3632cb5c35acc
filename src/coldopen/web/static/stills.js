// Pictures from the film, fetched two at a time, and only while the preview is not waiting.

import { url } from "./api.js";
import { $, debounced, h } from "./dom.js";

const loaded = new Set();
const waiting = [];
const soon = debounced(40, next);
let active = 0;

export function image(address) {
  const element = h("img", { alt: "", draggable: false });
  if (loaded.has(address)) element.src = address;
  else {
    waiting.push([element, address]);
    soon();
  }
  return element;
}

export const still = (source, time) => image(url("still", { source, time: time.toFixed(2) }));

function inView([element]) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight && !element.closest("#script");
}

function next() {
  if ($("#screen").ariaBusy === "true") return soon();
  while (active < 2 && waiting.length) {
    const [[element, address]] = waiting.splice(Math.max(0, waiting.findIndex(inView)), 1);
    if (!element.isConnected) continue;
    active += 1;
    element.onload = element.onerror = ({ type }) => {
      if (type === "load") loaded.add(address);
      active -= 1;
      next();
    };
    element.src = address;
  }
}
