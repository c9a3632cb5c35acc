// With no project open: choose a film, or a folder that already holds a teaser.

import { get } from "./api.js";
import { $, h, icon, redraw } from "./dom.js";
import { run } from "./jobs.js";
import { CHOICES } from "./output.js";

const size = (bytes) =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;
const select = (label, options) =>
  h(
    "select",
    { "aria-label": label },
    options.map(([value, text]) => h("option", { value }, text)),
  );

export function start(opened) {
  const entries = h("ul.entries");
  const where = h("input", { "aria-label": "Folder or film", spellcheck: false });
  const length = select("Length", [
    ["", "About a minute"],
    [15, "15 seconds"],
    [30, "30 seconds"],
    [90, "90 seconds"],
    [120, "2 minutes"],
  ]);
  const aspect = select(...CHOICES.aspect);
  const prompt = h("input", { maxLength: 2000, placeholder: "Optional" });

  async function open(path) {
    const brief = {
      length: Number(length.value) || null,
      aspect: aspect.value,
      prompt: prompt.value || null,
    };
    if (await run("open", { path, ...brief })) opened();
  }

  async function browse(path, focus = true) {
    const listing = await get("browse", path ? { path } : {});
    if (listing.file) return open(listing.file);
    where.value = listing.path;
    const row = ({ name, path, kind, bytes }) =>
      h(
        "li",
        {},
        h(
          "button",
          { onclick: () => (kind === "folder" ? browse(path) : open(path)) },
          icon({ folder: "folder", film: "film", project: "play" }[kind]),
          h("span", {}, name),
          h("span.hint", {}, { film: size(bytes), project: "Open this teaser" }[kind]),
        ),
      );
    const none = !listing.entries.some(({ kind }) => kind !== "folder");
    redraw(
      entries,
      listing.entries.map(row),
      none && h("li.hint", {}, "There is no film in this folder."),
    );
    if (focus) entries.querySelector("button")?.focus();
  }

  where.onkeydown = ({ key }) => key === "Enter" && browse(where.value);
  entries.onkeydown = (event) => {
    const item = event.target.closest("li");
    const next = { ArrowDown: item?.nextSibling, ArrowUp: item?.previousSibling }[event.key];
    if (next) {
      event.preventDefault();
      next.querySelector("button")?.focus();
    }
  };
  redraw(
    $("#picker"),
    h(
      "div.card",
      {},
      h("h2", {}, "Choose a film"),
      h(
        "p.hint",
        {},
        "Coldopen listens to it, looks at it and cuts a first teaser for you to edit.",
      ),
      h(
        "div.row",
        {},
        h("label.field", {}, "Length", length),
        h("label.field", {}, "Shape", aspect),
        h("label.field", {}, "The angle to take", prompt),
      ),
      where,
      entries,
    ),
  );
  $("#picker").hidden = false;
  return browse();
}
