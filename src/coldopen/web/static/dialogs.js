// Notices, and modal dialogs. A dialog only ever opens at the user's own action.

import { h, mount, redraw } from "./dom.js";
import { render } from "./vendor/preact.js";

let toasts = [];

/** `offer` ({label, act, holds}) is a button, shown for as long as it `holds()`. */
export function toast(text, kind = "note", offer = undefined) {
  const shown = { text, kind, offer };
  toasts = [...toasts.filter((other) => other.text !== text).slice(-2), shown];
  setTimeout(() => dismiss(shown), (offer ? 8000 : 2500) + 50 * text.length);
  redraw();
}

function dismiss(shown) {
  toasts = toasts.filter((other) => other !== shown);
  redraw();
}

mount("#toasts", () =>
  toasts
    .filter(({ offer }) => !offer || offer.holds())
    .map((shown) =>
      h(
        `p.${shown.kind}`,
        { key: shown.text, onClick: () => dismiss(shown) },
        shown.text,
        shown.offer && h("button.small", { onClick: shown.offer.act }, shown.offer.label),
      ),
    ),
);

/** Open a dialog. `show` puts other content in it. */
export function dialog(title, content) {
  const element = document.body.appendChild(document.createElement("dialog"));
  const show = (heading, children) => {
    element.ariaLabel = heading;
    render([h("h2", {}, heading), children], element);
  };
  element.addEventListener("close", () => element.remove());
  show(title, content);
  element.showModal();
  return { element, show };
}

/** Ask for a form's values. `act` gets them at once, so it comes before the next key. */
export function ask(title, content, label, act = undefined) {
  const onSubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.target));
    element.close();
    act?.(values);
  };
  const cancel = act && h("button", { type: "button", onClick: () => element.close() }, "Cancel");
  const actions = h("div.actions", {}, h("button.primary", {}, label), cancel);
  const { element } = dialog(title, h("form", { onSubmit }, content, actions));
}
