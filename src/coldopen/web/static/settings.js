// Rows of the Output tab.

import { h } from "./dom.js";

/** `options` are pairs of a value and its label. A value from plan.json that is not one is added. */
export function choice(label, options, value, save) {
  const all = options.some(([known]) => known === value)
    ? options
    : [...options, [value, String(value)]];
  const properties = {
    "aria-label": label,
    value: all.findIndex(([known]) => known === value),
    onChange: ({ target }) => save(all[target.selectedIndex][0]),
  };
  const items = all.map(([, text], index) => h("option", { value: index }, text));
  return h("label.setting", {}, label, h("select", properties, items));
}

export function slider(label, range, reading, save) {
  const onInput = ({ target }) => save(target.valueAsNumber);
  const input = h("input", { type: "range", ...range, "aria-label": label, onInput });
  return h("label.setting", {}, label, input, h("output.time", {}, reading));
}

export function tick(label, checked, save) {
  const onChange = ({ target }) => save(target.checked);
  return h("label.row", {}, h("input", { type: "checkbox", checked, onChange }), label);
}
