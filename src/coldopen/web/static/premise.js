// What the film is taken to be about. Regenerating and finding clips start from it.

import { h, mount } from "./dom.js";
import { field } from "./fields.js";
import { choice } from "./settings.js";
import { change, state } from "./store.js";

const LABELS = { subject: "Subject", problem: "Problem", question: "Question", promise: "Promise" };

const save =
  (name) =>
  (text, typed = undefined) =>
    change({ kind: "premise", field: name, text }, "correct the premise", { typed });

function panel() {
  const { premise } = state.plan;
  if (!premise) return undefined;
  const kinds = state.project.kinds.map((kind) => [kind, kind[0].toUpperCase() + kind.slice(1)]);
  const row = ([name, label]) =>
    h(
      "label.field",
      {},
      label,
      field("textarea", {
        key: `premise ${name}`,
        value: premise[name],
        label,
        rows: 2,
        maxLength: 400,
        save: save(name),
      }),
    );
  return h(
    "details",
    {},
    h("summary", { dir: "auto" }, h("b", {}, "Premise "), premise.subject),
    h(
      "div",
      {},
      choice("Kind of film", kinds, premise.kind, save("kind")),
      Object.entries(LABELS).map(row),
      h("p.hint", {}, "If this is wrong, correct it and regenerate."),
    ),
  );
}

export const start = () => mount("#premise", panel);
