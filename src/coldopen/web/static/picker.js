// Choosing a film, or a folder that already holds a teaser.

import { get } from "./api.js";
import { $, h, icon, mount, redraw } from "./dom.js";
import { run } from "./jobs.js";
import { CHOICES } from "./output.js";
import { size } from "./results.js";

const LENGTHS = [
  ["", "Any"],
  [15, "15 seconds"],
  [30, "30 seconds"],
  [60, "1 minute"],
  [90, "90 seconds"],
  [120, "2 minutes"],
];
const ICONS = { folder: "folder", film: "film", project: "play" };

const control = (name) => /** @type {HTMLInputElement} */ ($(`#picker [name=${name}]`));
let entries;
let asked = 0;

/** What has been chosen, or null for each that is left as it was. */
const brief = () => ({
  length: Number(control("length")?.value) || null,
  aspect: control("aspect")?.value || null,
  prompt: control("prompt")?.value.trim() || null,
});

async function open(path) {
  const key = await run("open", `Opening ${path.split(/[/\\]/).at(-1)}`, { path, ...brief() });
  if (key) location.assign(`/?plan=${key}`);
}

async function browse(path = undefined) {
  const [mine, typed] = [++asked, control("where").value];
  const listing = await get("browse", path ? { path } : {});
  if (mine !== asked) return;
  if (listing.file) return open(listing.file);
  if (control("where").value === typed) control("where").value = listing.path;
  entries = listing.entries;
  redraw();
}

function row({ name, path, kind, bytes }) {
  const anew = Object.values(brief()).some(Boolean);
  const hint = { film: size(bytes), project: anew ? "Make a new teaser" : "Open this teaser" }[
    kind
  ];
  const onClick = () => (kind === "folder" ? browse(path) : open(path));
  return h(
    "li",
    {},
    h("button", { onClick }, icon(ICONS[kind]), h("span", {}, name), h("span.hint", {}, hint)),
  );
}

function stepThrough(event) {
  const item = event.target.closest("li");
  const next = { ArrowDown: item?.nextSibling, ArrowUp: item?.previousSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button")?.focus();
}

const select = (name, label, options) =>
  h(
    "label.field",
    {},
    label,
    h(
      "select",
      { name, "aria-label": label },
      options.map(([value, text]) => h("option", { value }, text)),
    ),
  );

const card = () =>
  h(
    "div.card",
    {},
    h("h2", {}, "Choose a film"),
    h(
      "p.hint",
      {},
      "Coldopen cuts a first teaser, of about a minute, for you to edit. If the film has one already, that is opened, unless you set a length, shape or angle.",
    ),
    h(
      "div.row",
      { onInput: redraw },
      select("length", "Length", LENGTHS),
      select("aspect", "Shape", [["", "Any"], ...CHOICES.aspect[1]]),
      h(
        "label.field",
        {},
        "The angle to take",
        h("input", { name: "prompt", maxLength: 2000, placeholder: "Optional" }),
      ),
    ),
    h("input", {
      name: "where",
      "aria-label": "Folder or film",
      spellcheck: false,
      onKeyDown: ({ key, target }) => key === "Enter" && browse(target.value),
    }),
    h(
      "ul.entries",
      { onKeyDown: stepThrough },
      entries?.map(row),
      entries?.every(({ kind }) => kind === "folder") &&
        h("li.hint", {}, "There is no film in this folder."),
    ),
  );

export function start() {
  mount("#picker", card);
  $("#picker").hidden = false;
  redraw();
  return browse();
}
