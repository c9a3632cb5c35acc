// The project's teasers and clips. Each is a plan, and is edited in the same way.

import { ask } from "./dialogs.js";
import { h, mount } from "./dom.js";
import { field } from "./fields.js";
import { CHOICES } from "./output.js";
import { allSent, edit, load, state } from "./store.js";
import { job } from "./toolbar.js";

function find() {
  const count = h("input", {
    name: "count",
    type: "number",
    min: 1,
    max: 20,
    defaultValue: 3,
    required: true,
  });
  const shapes = CHOICES.aspect[1].map(([value, text]) =>
    h("option", { value, defaultSelected: value === "9:16" }, text),
  );
  const content = [
    h("p", {}, "A clip is a moment that stands alone. Those that you have edited are kept."),
    h("label.field", {}, "How many", count),
    h("label.field", {}, "Shape", h("select", { name: "aspect" }, shapes)),
    h("label.row", {}, h("input", { type: "checkbox", name: "tighten" }), "Cut ums and pauses"),
  ];
  ask("Find clips", content, "Find", async (asked) => {
    if (await job("clips", "Finding clips", asked)) await load("clips");
  });
}

async function open(key) {
  await allSent();
  location.assign(`/?plan=${key}#clips`);
}

const row = ({ key, name, title, words }) =>
  h(
    "button.plan",
    { "aria-pressed": key === state.project.key, onClick: () => open(key) },
    h("span.hint", {}, name.startsWith("clips/") ? `Clip ${name.slice(6, -5)}` : `Teaser, ${name}`),
    h("b", { dir: "auto" }, key === state.project.key ? state.plan.title : title),
    h("span.hint.words-of", { dir: "auto" }, words),
  );

const titleField = () =>
  h(
    "label.field",
    {},
    state.project.clip ? "This clip’s title" : "This teaser’s title",
    field("input", {
      key: "plan title",
      value: state.plan.title,
      label: "The title",
      maxLength: 200,
      save: (text, typed) => edit({ op: "title", text }, "change the title", { typed }),
    }),
  );

export const start = () =>
  mount(
    "#clips",
    () =>
      state.clips && [
        titleField(),
        state.clips.plans.map(row),
        h("div", {}, h("button.primary", { onClick: find }, "Find clips…")),
      ],
  );
