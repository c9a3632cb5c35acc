// Making elements. Text only ever enters the page as text nodes.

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
  keys: "M1.5 4h13v8h-13zM4 6.7h.1M6.7 6.7h.1M9.3 6.7h.1M12 6.7h.1M5 9.6h6",
};

export const $ = (selector) => document.querySelector(selector);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** h("button.primary", {onclick}, "Render"). Names with a hyphen are attributes. */
export function h(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key === "style") Object.assign(element.style, value);
    else if (key.includes("-") || key === "role") element.setAttribute(key, value);
    else element[key] = value;
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function icon(name) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add(name);
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

export function iconButton(name, label, onclick, more = {}) {
  const properties = { type: "button", title: label, "aria-label": label, "data-key": label };
  return h("button.icon", { ...properties, onclick, ...more }, icon(name));
}

/** Replace an element's children, and put the focus back on the one with the same data-key. */
export function redraw(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = element.scrollTop;
  element.replaceChildren(...present(children));
  element.scrollTop = scrolled;
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Make a text field save on Enter or on leaving it, and go back on Escape. */
export function editable(field, saved, save) {
  const commit = (entered) => {
    const changed = "dirty" in field.dataset && field.value !== saved();
    delete field.dataset.dirty;
    if (changed || entered) save(field.value, { entered, changed });
  };
  field.value = saved();
  field.addEventListener("input", () => (field.dataset.dirty = ""));
  field.addEventListener("blur", () => commit(false));
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      commit(true);
    } else if (event.key === "Escape") {
      field.value = saved();
      delete field.dataset.dirty;
    }
  });
  return field;
}

export const typing = () => Boolean($("[data-dirty]"));

let press;
addEventListener(
  "pointerdown",
  () => {
    press = new Promise((resolve) => {
      addEventListener("pointerup", () => setTimeout(resolve), { once: true });
      setTimeout(resolve, 600); // a menu or a drag may keep the release to itself
    });
  },
  true,
);

/** A click that leaves a field also saves it, and would be lost if its button were drawn anew. */
export const clickEnded = () => press;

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
