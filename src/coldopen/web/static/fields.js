// Text that is being typed. It is kept apart from the documents, so no answer can replace it, and
// it stays until it has been saved or the user discards it.

import { drawing, h, mount } from "./dom.js";
import { tidy } from "./predictions.js";
import { state, update } from "./store.js";

/** Save a draft. Its `save(text, typed)` passes `typed` on to the change that it makes. */
export function submit(key, draft, how = draft.save) {
  state.drafts.delete(key);
  const text = tidy(draft.text);
  if (text !== draft.was) how(text, { ...draft, key, refusal: undefined });
  update();
}

function discard(key) {
  state.drafts.delete(key);
  update();
}

/** Hold words back, and say why. */
export function refuse(typed, message) {
  state.drafts.set(typed.key, { ...typed, refusal: { message } });
}

/**
 * A field that saves on Enter or on leaving it, and goes back on Escape. `key` names what it edits.
 * `left(entered)` is called at once on either key. `revive` saves words whose place has gone.
 */
export function field(
  name,
  { key, value, label, save, revive = undefined, left = undefined, ...more },
) {
  const draft = () => state.drafts.get(key);
  return h(name, {
    dir: "auto",
    ...more,
    value: draft()?.text ?? value,
    "data-field": key,
    "aria-label": label,
    "aria-invalid": Boolean(draft()?.refusal),
    onInput({ target }) {
      state.drafts.set(key, { was: value, ...draft(), text: target.value, label, save, revive });
      update();
    },
    onBlur() {
      if (drawing.now) return;
      if (draft() && !draft().refusal) submit(key, draft());
      else setTimeout(update);
    },
    onKeyDown(event) {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      event.preventDefault();
      if (event.key === "Escape") discard(key);
      else if (draft()) submit(key, draft());
      if (left) left(event.key === "Enter");
      else if (event.key === "Escape") event.target.blur();
    },
  });
}

/** Gives a list's items, and any that has gone from it while its field (`keysOf`) is in use. */
export function lingering(keysOf) {
  let shown = [];
  return (items) => {
    const focused = /** @type {HTMLElement} */ (document.activeElement)?.dataset.field;
    const present = new Set(items.flatMap(keysOf));
    const inUse = (key) => !present.has(key) && (key === focused || state.drafts.has(key));
    const all = [...items];
    shown.forEach((item, index) => {
      if (keysOf(item).some(inUse)) all.splice(index, 0, { ...item, gone: true });
    });
    shown = all;
    return all;
  };
}

/** Words that could not be saved, with the choice that is left. It never takes the focus. */
function notice([key, draft]) {
  const { message, theirs, gone } = draft.refusal;
  const differs = typeof theirs === "string";
  const revives = gone && draft.revive;
  const keep = () =>
    submit(key, differs ? { ...draft, was: theirs } : draft, revives || draft.save);
  const version = (whose, text) => [h("dt", {}, whose), h("dd", { dir: "auto" }, text)];
  const choice = differs ? "Use mine" : revives ? "Put it back with my words" : "Try again";
  return h(
    "div",
    { key },
    h("p", {}, h("b", {}, "Not saved. "), message),
    h("dl", {}, version("Yours", draft.text), differs && version("Theirs", theirs)),
    h(
      "div.actions",
      {},
      h("button.primary", { onClick: keep }, choice),
      h("button", { onClick: () => discard(key) }, differs ? "Use theirs" : "Discard mine"),
    ),
  );
}

mount("#unsaved", () => [...state.drafts].filter(([, { refusal }]) => refusal).map(notice));
