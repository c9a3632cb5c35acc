// The thumbnail: its frame and its words.

import { url } from "./api.js";
import { toast } from "./dialogs.js";
import { clock, debounced, h, mount } from "./dom.js";
import { field } from "./fields.js";
import { shown } from "./player.js";
import { still } from "./stills.js";
import { change, state } from "./store.js";

const useFrame = (time) => change({ kind: "thumbnail", time }, "choose the thumbnail");

const showSoon = debounced(200, (picture, address) => {
  if (picture.getAttribute("src") !== address) picture.src = address;
});

/** What is shown may never have been written, or not in the brand that the plan now has. */
async function keep(time) {
  if (await useFrame(time)) toast("The thumbnail and its three alternatives are in Results.");
}

function useShownFrame() {
  const { source, time } = shown() ?? {};
  if (source === state.plan.film) useFrame(time);
  else toast("The preview is not showing the film that the thumbnail is for.", "error");
}

function panel() {
  if (!state.thumbnail || state.tab !== "thumbnail") return undefined;
  const { time, text, times } = state.thumbnail;
  const address = url("thumbnail/image", {
    time,
    text: state.drafts.get("headline")?.text ?? text,
  });
  const frame = (at) =>
    h(
      "button.thumb",
      {
        "aria-label": `Use the frame at ${clock(at)}`,
        "aria-pressed": Math.abs(at - time) < 0.01,
        onClick: () => useFrame(at),
      },
      still(state.plan.film, at),
      h("span.stamp", {}, clock(at)),
    );
  const words = field("input", {
    key: "headline",
    value: text,
    label: "The thumbnail’s words",
    maxLength: 100,
    save: (text, typed) =>
      change({ kind: "thumbnail", text }, "change the thumbnail’s words", { typed }),
  });
  return [
    h("img.poster", {
      alt: "The thumbnail",
      ref: (picture) => void (picture && showSoon(picture, address)),
    }),
    h("label.field", {}, "Words", words),
    h("div", {}, h("button", { onClick: () => keep(time) }, "Save this thumbnail")),
    h(
      "div.row",
      {},
      h("h3", {}, "Frames"),
      h("button.small", { onClick: useShownFrame }, "Use the preview’s frame"),
    ),
    h("div.grid", { role: "group", "aria-label": "Frames" }, times.map(frame)),
  ];
}

export const start = () => mount("#thumbnail", panel);
