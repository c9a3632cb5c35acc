// Every finished file of the project, to watch, download or copy.

import { get, request, url } from "./api.js";
import { dialog } from "./dialogs.js";
import { h, icon } from "./dom.js";

export const size = (bytes) =>
  bytes >= 1e9
    ? `${(bytes / 1e9).toFixed(1)} GB`
    : bytes >= 1e6
      ? `${Math.round(bytes / 1e6)} MB`
      : `${Math.ceil(bytes / 1e3)} kB`;

const address = (name) => url(`files/${name.split("/").map(encodeURIComponent).join("/")}`);

/** `fresh` names the files that have just been made. */
export async function showResults(title, folder, fresh = [], note = "") {
  const { element, show } = dialog(title, undefined);
  let copied;
  let files;

  async function copy(name) {
    await navigator.clipboard.writeText(await (await request(address(name))).text());
    copied = name;
    draw();
  }

  const row = ({ kind, name, bytes, stale }, index) => [
    kind !== files[index - 1]?.kind && h("h3", {}, kind),
    fresh.includes(name) &&
      /\.(mp4|m4a)$/.test(name) &&
      h("video", { src: address(name), controls: true }),
    h(
      fresh.includes(name) ? "div.row.fresh" : "div.row",
      {},
      h("span.name", {}, name, stale && h("span.bad", {}, " made before your last change")),
      h("span.hint.time", {}, size(bytes)),
      /\.(txt|md|srt|json)$/.test(name) &&
        h(
          "button.small",
          { onClick: () => copy(name), "aria-label": `Copy ${name}` },
          icon("copy"),
          copied === name ? "Copied" : "Copy",
        ),
      h(
        "a",
        { href: address(name), download: "", "aria-label": `Download ${name}` },
        icon("download"),
        "Download",
      ),
    ),
  ];

  function draw() {
    show(title, [
      h("p.hint", {}, `${note} In ${folder}`),
      h(
        "div.results",
        {},
        files?.map(row),
        files?.length === 0 && h("p", {}, "Nothing has been rendered or exported yet."),
      ),
      h(
        "div.actions",
        {},
        h("button.primary", { onClick: () => element.close() }, "Done"),
        h("button", { onClick: () => location.assign("/?choose") }, "Choose another film"),
      ),
    ]);
  }
  draw();
  files = await get("results");
  draw();
  element.querySelector(".fresh")?.scrollIntoView({ block: "nearest" });
}
