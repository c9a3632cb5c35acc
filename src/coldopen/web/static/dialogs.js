// Notices and modal dialogs.

import { $, h } from "./dom.js";

export function toast(text, kind = "note") {
  if ([...$("#toasts").children].some((shown) => shown.textContent === text)) return;
  const element = h(`p.${kind}`, { onclick: () => element.remove() }, text);
  $("#toasts").append(element);
  setTimeout(() => element.remove(), 2500 + 50 * text.length);
}

export function dialog(title, ...children) {
  const element = h("dialog", { "aria-label": title }, h("h2", {}, title), children);
  element.addEventListener("close", () => element.remove());
  document.body.append(element);
  element.showModal();
  return element;
}

/** Resolves to the chosen button's label, or to "" on Escape. The first button is the default. */
export function ask(title, content, labels) {
  return new Promise((resolve) => {
    const buttons = labels.map((label, index) =>
      h(index ? "button" : "button.primary", { value: label, formNoValidate: index > 0 }, label),
    );
    const form = h("form", { method: "dialog" }, content, h("div.actions", {}, buttons));
    const element = dialog(title, form);
    element.addEventListener("close", () => resolve(element.returnValue));
  });
}
