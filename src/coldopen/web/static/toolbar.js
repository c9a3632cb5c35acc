// The header: undo and redo, and the jobs that regenerate, export and render.

import { ask } from "./dialogs.js";
import { h, iconButton, mount } from "./dom.js";
import { run } from "./jobs.js";
import { pause } from "./player.js";
import { showResults } from "./results.js";
import { load, newId, redo, state, undo } from "./store.js";

export function job(kind, name, body = {}) {
  pause();
  return run(kind, name, body);
}

export function results(title = "Results", fresh = [], note = "") {
  pause();
  showResults(title, state.project.folder, fresh, note);
}

export async function render() {
  const names = await job("render", "Rendering");
  if (names) results("Rendered", names);
}

export function exportTimeline() {
  const radios = Object.entries(state.project.formats).map(([value, label], index) =>
    h(
      "label.row",
      {},
      h("input", { type: "radio", name: "to", value, defaultChecked: !index }),
      label,
    ),
  );
  const text = h("p", {}, "The clips point at the film itself, so every cut can be extended.");
  ask("Export a timeline", [text, h("div.choices", {}, radios)], "Export", async ({ to }) => {
    const names = await job("export", "Exporting", { to });
    const rate = Number(state.plan.reel.rate.toFixed(3));
    if (names) results("Exported", names, `The timeline runs at ${rate} frames a second.`);
  });
}

export function regenerate() {
  if (state.project.clip) return;
  const locked = state.plan.beats.filter((beat) => beat.locked).length;
  const kept = ["No beat is locked, so all are", "The locked beat stays, and the rest are"][locked];
  const text = `${kept ?? `The ${locked} locked beats stay, and the rest are`} made anew. You can undo this.`;
  const input = h("input", {
    name: "prompt",
    defaultValue: state.plan.prompt ?? "",
    maxLength: 2000,
    placeholder: "Such as: lead with the storm",
  });
  const content = [h("p", {}, text), h("label.field", {}, "The angle to take, if any", input)];
  ask("Regenerate", content, "Regenerate", async ({ prompt }) => {
    const step = { id: newId(), label: "regenerate", other: { plan: state.plan } };
    if (!(await job("regenerate", "Regenerating", { prompt, step: step.id }))) return;
    state.done.push(step);
    state.undone = [];
    await load("plan");
  });
}

function history(name, label, act, steps) {
  const title = [label, steps.at(-1)?.label].filter(Boolean).join(": ");
  return iconButton(name, label, act, { title, disabled: !steps.length, "data-repeats": "" });
}

export function start(showKeys) {
  mount("#tools", () => [
    history("undo", "Undo", undo, state.done),
    history("redo", "Redo", redo, state.undone),
    iconButton("keys", "Keys (?)", showKeys),
    !state.project.clip && h("button", { onClick: regenerate }, "Regenerate…"),
    h("button", { onClick: exportTimeline }, "Export…"),
    h("button", { onClick: () => results() }, "Results"),
    h("button.primary", { onClick: render }, "Render"),
  ]);
}
