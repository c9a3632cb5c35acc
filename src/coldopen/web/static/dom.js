// Drawing the page. Each part is a function of the state, and Preact changes only what differs,
// so a control keeps its focus, its caret and its drag. Text only ever enters as text nodes.

import { h as element, render } from "./vendor/preact.js";

const ICONS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  undo: "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  locked: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  unlocked: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 4.8-1",
  bin: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
  left: "M13 8H3M7 4L3 8l4 4",
  right: "M3 8h10M9 4l4 4-4 4",
  plus: "M8 3v10M3 8h10",
  pen: "M3 13l.7-3L11 2.7 13.3 5 6 12.3z",
  folder: "M2 4h4l1.5 1.5H14V13H2z",
  film: "M2 3h12v10H2zM5 3v10M11 3v10M2 8h3M11 8h3",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  keys: "M1.5 4h13v8h-13zM4 6.7h.1M6.7 6.7h.1M9.3 6.7h.1M12 6.7h.1M5 9.6h6",
};

/** @type {(selector: string) => HTMLElement} */
export const $ = (selector) => document.querySelector(selector);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** h("button.primary", {onClick}, "Render") */
export function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  return element(tag, { class: classes.join(" ") || undefined, ...properties }, ...children);
}

export const icon = (name) =>
  h(`svg.${name}`, { viewBox: "0 0 16 16", "aria-hidden": true }, h("path", { d: ICONS[name] }));

export function iconButton(name, label, onClick, more = {}) {
  const properties = { type: "button", title: label, "aria-label": label };
  return h("button.icon", { ...properties, onClick, ...more }, icon(name));
}

const parts = [];
export const drawing = { now: false };

/** Keep an element showing what `draw` gives. */
export const mount = (selector, draw) => parts.push([$(selector), draw]);

/** Draw every part again. A control loses the focus if its row is moved, so that is put back. */
export function redraw() {
  if (drawing.now) return;
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  drawing.now = true;
  try {
    for (const [root, draw] of parts) render(draw(), root);
    if (document.activeElement === document.body) focused?.focus({ preventScroll: true });
  } finally {
    drawing.now = false;
  }
}

// The second click of a double click would land on whatever the first put under the pointer.
addEventListener(
  "click",
  (event) => {
    const button = /** @type {Element} */ (event.target).closest?.("button");
    if (event.detail < 2 || !button || "repeats" in button.dataset) return;
    event.stopPropagation();
    event.preventDefault();
  },
  true,
);

/** Call `move` as the pointer drags from this event, and `end` when it lets go. */
export function drag(event, move, end = () => {}) {
  const target = event.currentTarget;
  target.setPointerCapture(event.pointerId);
  target.onpointermove = move;
  target.onlostpointercapture = () => {
    target.onpointermove = target.onlostpointercapture = null;
    end();
  };
}

export function debounced(milliseconds, action) {
  let timer;
  return (...given) => {
    clearTimeout(timer);
    timer = setTimeout(() => action(...given), milliseconds);
  };
}

/** 3:07, 1:03:07 or, with digits, 3:07.5 */
export function clock(seconds, digits = 0) {
  const scale = 10 ** digits;
  const time = Math.floor(seconds * scale + 1e-6) / scale;
  const [hours, minutes] = [Math.floor(time / 3600), Math.floor(time / 60) % 60];
  const rest = (time % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}
