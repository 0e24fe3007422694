// Labelled controls, which look alike on every tab. Each takes `{label, hint, value, onchange(value)}`.

import { h } from "./dom.js";

/** A slider with a box for an exact number. Its `update({value, max})` moves it without calling `onchange`. */
export function slider({ label, hint, value, min, max, step = 1, onchange }) {
  const range = h("input", { type: "range", min, max, step, value, "aria-label": label });
  const box = h("input", { type: "number", min, max, step: "any", value, "aria-label": `${label}, exactly` });
  const update = (changes) => {
    if (changes.max != null) range.max = box.max = changes.max;
    if (changes.value != null) range.value = box.value = changes.value;
  };
  range.addEventListener("input", () => {
    box.value = range.value;
    onchange(range.valueAsNumber);
  });
  box.addEventListener("change", () => {
    const typed = Number.isFinite(box.valueAsNumber) ? box.valueAsNumber : range.valueAsNumber;
    const allowed = Math.min(Math.max(typed, Number(range.min)), Number(range.max));
    update({ value: allowed });
    onchange(allowed);
  });
  return Object.assign(field({ label, hint }, range, box), { update });
}

/** One of `choices`, each a value or `{value, label}`. */
export function select({ label, hint, value, choices, onchange }) {
  const entries = choices.map((choice) => (choice?.label ? choice : { value: choice, label: String(choice) }));
  const list = h(
    "select",
    { "aria-label": label, onchange: () => onchange(entries[list.selectedIndex].value) },
    entries.map((entry) => h("option", { selected: entry.value === value }, entry.label)),
  );
  return field({ label, hint }, list);
}

export function toggle({ label, hint, value, onchange }) {
  const box = h("input", { type: "checkbox", role: "switch", checked: Boolean(value), "aria-label": label });
  box.addEventListener("change", () => onchange(box.checked));
  return field({ label, hint }, box);
}

/** A box for text or, if `value` is a number, for a number. */
export function entry({ label, hint, value, placeholder, onchange }) {
  const numeric = typeof value === "number";
  const box = h("input", { type: numeric ? "number" : "text", step: "any", value, placeholder, "aria-label": label });
  box.addEventListener("input", () => {
    if (!numeric) onchange(box.value);
    else if (Number.isFinite(box.valueAsNumber)) onchange(box.valueAsNumber);
  });
  return field({ label, hint }, box);
}

/** A row like the others, around inputs of your own. */
export function field({ label, hint }, ...inputs) {
  const name = h("span.field-label", { onclick: () => inputs[0].type === "checkbox" && inputs[0].click() }, label);
  if (hint) inputs[0].setAttribute("aria-description", hint);
  return h("div.field", { title: hint }, name, h("span.field-inputs", inputs), hint ? h("small", hint) : null);
}

/** Rows under a heading. */
export function group(title, ...rows) {
  return h("section.group", h("h3", title), rows);
}

/** Buttons of which one is pressed. `choices` are `{value, label}`. */
export function segments({ label, value, choices, onchange }) {
  const buttons = choices.map((choice) => {
    const onclick = ({ currentTarget }) => {
      for (const button of buttons) button.setAttribute("aria-pressed", button === currentTarget);
      onchange(choice.value);
    };
    return h("button", { "aria-pressed": choice.value === value, onclick }, choice.label);
  });
  return h("div.segments", { role: "group", "aria-label": label }, buttons);
}
