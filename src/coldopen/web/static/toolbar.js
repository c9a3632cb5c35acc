// The header: undo and redo, and the jobs that regenerate, export and render.

import { url } from "./api.js";
import { ask } from "./dialogs.js";
import { $, h, iconButton } from "./dom.js";
import { run } from "./jobs.js";
import { pause } from "./player.js";
import { inTurn, on, record, redo, state, undo } from "./store.js";

function job(kind, body) {
  pause();
  return inTurn(() => run(kind, { version: state.plan.version, ...body }));
}

function written(names) {
  const link = (name) => h("li", {}, h("a", { href: url(`files/${name}`), download: name }, name));
  return [h("p.hint", {}, `Saved in ${state.project.folder}`), h("ul.files", {}, names.map(link))];
}

export async function render() {
  const names = await job("render");
  if (!names) return;
  const playable = names[0].endsWith(".mp4");
  const video = playable && h("video", { src: url(`files/${names[0]}`), controls: true });
  await ask("The teaser is rendered", [video, written(names)], ["Done"]);
}

export async function exportTimeline() {
  const radios = Object.entries(state.project.formats).map(([value, label], index) =>
    h("label.row", {}, h("input", { type: "radio", name: "to", value, checked: !index }), label),
  );
  const form = h("div.choices", {}, radios);
  const text = h("p", {}, "The clips point at the film itself, so every cut can be extended.");
  if ((await ask("Export a timeline", [text, form], ["Export", "Cancel"])) !== "Export") return;
  const names = await job("export", { to: form.querySelector(":checked").value });
  const rate = h("p", {}, `It runs at ${Number(state.plan.reel.rate.toFixed(3))} frames a second.`);
  if (names) await ask("The timeline is exported", [rate, written(names)], ["Done"]);
}

export async function regenerate() {
  const locked = state.plan.beats.filter((beat) => beat.locked).length;
  const kept = ["No beat is locked, so all are", "The locked beat stays, and the rest are"][locked];
  const text = h(
    "p",
    {},
    `${kept ?? `The ${locked} locked beats stay, and the rest are`} made anew. You can undo this.`,
  );
  const prompt = h("input", {
    value: state.plan.prompt ?? "",
    maxLength: 2000,
    placeholder: "Such as: lead with the storm",
  });
  const field = h("label.field", {}, "The angle to take, if any", prompt);
  if ((await ask("Regenerate", [text, field], ["Regenerate", "Cancel"])) !== "Regenerate") return;
  pause();
  await inTurn(async () => {
    const saved = await run("regenerate", { version: state.plan.version, prompt: prompt.value });
    if (saved) record("plan", saved, "regenerate");
  });
}

export function start(showKeys) {
  const back = iconButton("undo", "Undo", undo);
  const forward = iconButton("redo", "Redo", redo);
  $("#tools").append(
    back,
    forward,
    iconButton("keys", "Keys (?)", showKeys),
    h("button", { onclick: regenerate }, "Regenerate…"),
    h("button", { onclick: exportTimeline }, "Export…"),
    h("button.primary", { onclick: render }, "Render"),
  );
  on("history", () => {
    for (const [button, steps] of [
      [back, state.done],
      [forward, state.undone],
    ]) {
      button.disabled = !steps.length;
      button.title = [button.ariaLabel, steps.at(-1)?.label].filter(Boolean).join(": ");
    }
  });
}
