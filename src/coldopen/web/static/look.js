// The channel's look: the style of the captions, colours, an end card, or a whole brand file.

import { get } from "./api.js";
import { ask } from "./dialogs.js";
import { h } from "./dom.js";
import { field, refuse, submit } from "./fields.js";
import { choice, slider, tick } from "./settings.js";
import { edit, state, update } from "./store.js";

const USUAL = [null, "To suit the shape"];
const STYLES = [
  USUAL,
  ["plate", "On a plate"],
  ["outline", "Outlined"],
  ["shadow", "With a shadow"],
];
const HIGHLIGHTS = [USUAL, [true, "Coloured"], [false, "Like the others"]];
const COLOURS = { accent: "Accent", text: "Text", background: "Background" };

const brand = () => state.plan.delivery.brand ?? state.project.brand;

const setBrand = (brand, how = {}) =>
  edit({ op: "delivery", values: { brand } }, "change the look", how);

const set =
  (part, key, control = "") =>
  (value) =>
    setBrand(
      { ...brand(), [part]: { ...brand()[part], [key]: value } },
      { control, settles: Boolean(control) },
    );

function chooseFile() {
  const input = h("input", {
    name: "text",
    required: true,
    placeholder: "brand.toml",
    spellcheck: false,
  });
  const label = "The path of the file, with a logo, font and colours";
  async function save(path, typed) {
    try {
      setBrand(await get("brand", { path }));
    } catch (error) {
      refuse(typed, error.message);
      update();
    }
  }
  ask("Use a brand file", h("label.field", {}, label, input), "Use it", ({ text }) =>
    submit("brand", { text, label, save }),
  );
}

const cardLines = () => (brand().end_card?.text ?? "").split("\n");

/** A field for each line, since lines after the first are set smaller. */
function endCardLine(number) {
  const label = number ? `Line ${number + 1}` : "End card";
  function save(line, typed) {
    const lines = Object.assign(cardLines(), { [number]: line });
    const card = { ...brand().end_card, text: lines.filter(Boolean).join("\n") };
    setBrand({ ...brand(), end_card: card.text || card.image ? card : null }, { typed });
  }
  const value = cardLines()[number] ?? "";
  const input = { key: `end card ${number}`, value, label, maxLength: 200, save };
  return h("label.setting", {}, label, field("input", { ...input, placeholder: "None" }));
}

export function look() {
  const { captions, colours, logo, font } = brand();
  const files = [logo, font].filter(Boolean).map(({ path }) => path.split(/[/\\]/).at(-1));
  const colour = ([key, label]) => {
    const onInput = ({ target }) => set("colours", key, key)(target.value);
    return h(
      "label.setting",
      {},
      label,
      h("input", { type: "color", value: colours[key], onInput }),
    );
  };
  const size = { min: 0.5, max: 1.5, step: 0.05, value: captions.size };
  return [
    state.plan.delivery.captions && [
      choice("Style", STYLES, captions.style, set("captions", "style")),
      choice("Spoken word", HIGHLIGHTS, captions.highlight, set("captions", "highlight")),
      slider(
        "Text size",
        size,
        `${Math.round(100 * captions.size)}%`,
        set("captions", "size", "size"),
      ),
      tick("In capitals", captions.capitals, set("captions", "capitals")),
    ],
    h("h3", {}, "Brand"),
    Object.entries(COLOURS).map(colour),
    Array.from({ length: Math.max(2, cardLines().length) }, (_, number) => endCardLine(number)),
    h(
      "div.row",
      {},
      h("button", { onClick: chooseFile }, "Use a brand file…"),
      state.plan.delivery.brand && h("button", { onClick: () => setBrand(null) }, "Reset"),
    ),
    files.length > 0 && h("p.hint", {}, files.join(", ")),
  ];
}
