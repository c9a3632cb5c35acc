// The thumbnail: its frame and its words.

import { url } from "./api.js";
import { toast } from "./dialogs.js";
import { $, clock, debounced, editable, h, redraw } from "./dom.js";
import { shown } from "./player.js";
import { still } from "./stills.js";
import { change, on, state } from "./store.js";

const picture = h("img.poster", { alt: "The thumbnail" });
const note = h("p.hint");
const grid = h("div.grid", { role: "group", "aria-label": "Frames" });
const words = h("input", { dir: "auto", maxLength: 80 });

const show = () =>
  (picture.src = url("thumbnail/image", { time: state.thumbnail.time, text: words.value }));
const save = (time, label) => change("thumbnail", { time, text: words.value }, label);
const useFrame = (time) => save(time, "choose the thumbnail");

function useShownFrame() {
  const { source, time } = shown() ?? {};
  if (source === state.plan.film) useFrame(time);
  else toast("The preview is not showing the film that the thumbnail is for.", "error");
}

function draw({ time, text, times, choice }) {
  if (!("dirty" in words.dataset)) words.value = text;
  show();
  note.textContent =
    choice.time !== null
      ? "Your choice is saved, and later runs keep it."
      : "Choose a frame or change the words to save it.";
  redraw(
    grid,
    times.map((at) =>
      h(
        "button.thumb",
        {
          "aria-label": `Use the frame at ${clock(at)}`,
          "aria-pressed": Math.abs(at - time) < 0.01,
          "data-key": at,
          onclick: () => useFrame(at),
        },
        still(state.plan.film, at),
        h("span.stamp", {}, clock(at)),
      ),
    ),
  );
}

export function start() {
  editable(
    words,
    () => state.thumbnail?.text ?? "",
    (_, { changed }) => changed && save(state.thumbnail.time, "change the thumbnail’s words"),
  );
  words.addEventListener("input", debounced(200, show));
  on("thumbnail", (thumbnail) => {
    if (!picture.isConnected) {
      redraw(
        $("#thumbnail"),
        picture,
        note,
        h("label.field", {}, "Words", words),
        h(
          "div.row",
          {},
          h("h3", {}, "Frames"),
          h("button.small", { onclick: useShownFrame }, "Use the preview’s frame"),
        ),
        grid,
      );
    }
    draw(thumbnail);
  });
}
