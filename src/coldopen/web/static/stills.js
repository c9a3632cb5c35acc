// Pictures from the film, fetched two at a time, and only while the preview is not waiting.

import { url } from "./api.js";
import { $, debounced, h } from "./dom.js";

const loaded = new Set();
const waiting = [];
const soon = debounced(40, next);
let active = 0;

export const image = (address) =>
  h("img", { alt: "", draggable: false, ref: (shown) => void (shown && fill(shown, address)) });

function fill(element, address) {
  if (element.dataset.address === address) return;
  element.dataset.address = address;
  if (loaded.has(address)) element.src = address;
  else {
    element.removeAttribute("src");
    waiting.push([element, address]);
    soon();
  }
}

export const still = (source, time) => image(url("still", { source, time: time.toFixed(2) }));

function inView(/** @type {any[]} */ [element]) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight && !element.closest("#script");
}

function next() {
  if ($("#screen").ariaBusy === "true") return soon();
  while (active < 2 && waiting.length) {
    const [[element, address]] = waiting.splice(Math.max(0, waiting.findIndex(inView)), 1);
    if (element.isConnected && element.dataset.address === address) fetchInto(element, address);
  }
}

async function fetchInto(element, address) {
  active += 1;
  try {
    await Object.assign(new Image(), { src: address }).decode();
    loaded.add(address);
    if (element.dataset.address === address) element.src = address;
  } catch {
    // The tile stays plain, and the preview says what is wrong with the film.
  }
  active -= 1;
  next();
}
