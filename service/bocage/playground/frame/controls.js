// Labelled controls, which look alike on every tab. Each takes `{label, hint, name, value, onchange}`:
//
// - `value()` gives the value in force. It is asked again whenever the state may have changed.
// - `onchange(value, how)` takes a new one. `how` goes on to `setOptions`, so that a whole drag is one step of Undo.
// - `name` is the request's field, or several with spaces between, so that a refusal can find the control.

import { bind, watch } from "./binding.js";
import { h } from "./dom.js";
import { complain, named } from "./fields.js";

const GESTURE = { merge: true };

/** A slider with a box for an exact number. `min` and `max` may be functions. `limits` lets a typed number pass them. */
export function slider({ value, min, max, step = 1, limits, whole, onchange, ...labels }) {
  const ends = () => ({ min: min.call?.() ?? min, max: max.call?.() ?? max });
  const range = h("input", { type: "range", step, "aria-label": labels.label });
  range.addEventListener("input", () => onchange(range.valueAsNumber, GESTURE));
  let [low, high] = [Infinity, -Infinity]; // The farthest that it has been stretched, so that it holds still in a drag.
  bind(range, () => {
    [low, high] = limits ? [Math.min(low, value()), Math.max(high, value())] : [value(), value()];
    const stretched = low < ends().min ? Number((Math.floor(low / step) * step).toPrecision(12)) : ends().min;
    Object.assign(range, {
      min: stretched < limits?.min ? low : stretched,
      max: Math.max(ends().max, high),
      value: value(),
    });
  });
  const box = numberBox({ label: `${labels.label}, exactly`, value, limits: limits ?? ends, whole, onchange });
  return field(labels, range, box);
}

/** Binds a box that is empty where its option is 0. */
export function emptyAtZero({ value, onchange }) {
  return { value: () => value() || null, onchange: (to) => onchange(to ?? 0) };
}

/** A box for a number. If it has a `placeholder`, it may be left empty, which is null. */
export function number({ label, hint, name, ...box }) {
  return field({ label, hint, name }, numberBox({ label, ...box }));
}

/** A box for text. With `live`, each keystroke counts, and not only Enter. */
export function text({ label, hint, name, ...box }) {
  return field({ label, hint, name }, textBox({ label, ...box }));
}

/** One of `choices`: values, `{value, label}`s, or labels by value. A value that is not among them, as from a link, is added. */
export function select({ value, choices, onchange, ...labels }) {
  const entries = entriesOf(choices);
  const list = h(
    "select",
    { "aria-label": labels.label, onchange: () => onchange(entries[list.selectedIndex].value) },
    entries.map((entry) => h("option", { "data-value": entry.value }, entry.label)),
  );
  bind(list, () => {
    const index = entries.findIndex((entry) => entry.value === value());
    if (index < 0) list.append(h("option", String(value())));
    list.selectedIndex = index < 0 ? entries.push({ value: value() }) - 1 : index;
  });
  return field(labels, list);
}

export function toggle({ value, onchange, ...labels }) {
  const box = h("input", {
    type: "checkbox",
    role: "switch",
    "aria-label": labels.label,
    onchange: () => onchange(box.checked),
  });
  return field(
    labels,
    bind(box, () => (box.checked = Boolean(value()))),
  );
}

/** Buttons of which one is pressed. `choices` are as for `select`. */
export function segments({ label, value, choices, onchange }) {
  const buttons = entriesOf(choices).map((choice) => {
    const button = h("button", { onclick: () => onchange(choice.value) }, choice.label);
    return bind(button, () => (button.ariaPressed = choice.value === value()));
  });
  return h("div.segments", { role: "group", "aria-label": label }, buttons);
}

/** A row like the others, around inputs of your own. */
export function field({ label, hint, name }, ...inputs) {
  const title = h("span.field-label", { onclick: () => inputs[0].type === "checkbox" && inputs[0].click() }, label);
  if (hint) inputs[0].setAttribute("aria-description", hint);
  const row = h("div.field", { title: hint }, title, h("span.field-inputs", inputs), hint ? h("small", hint) : null);
  return named(row, label, name);
}

/** Rows under a heading. */
export function group(title, ...rows) {
  return h("section.group", h("h3", title), rows);
}

/** A number that it cannot take is never changed into one that it can: the box says why, and goes back. */
export function numberBox({ label, value, limits = {}, whole = false, placeholder, onchange }) {
  const box = h("input", { type: "number", step: "any", placeholder, "aria-label": label });
  const show = (number) => (box.value = number ?? "");
  box.addEventListener("change", () => {
    const isBlank = box.value === "" && !box.validity.badInput && placeholder != null;
    const wanted = !isBlank && unmet(box.valueAsNumber, { whole, ...(limits.call?.() ?? limits) });
    if (wanted)
      complain(box.closest("[data-label]"), `It must be ${wanted}, so ${box.value || "that"} was not taken.`, {
        own: true,
      });
    else onchange(isBlank ? null : box.valueAsNumber);
    show(value());
  });
  return watch(box, value, show);
}

export function textBox({ label, value, live = false, onchange, ...attributes }) {
  const box = h("input", {
    type: "text",
    autocapitalize: "off",
    spellcheck: "false",
    "aria-label": label,
    ...attributes,
  });
  const show = (text) => box.value === text || (box.value = text);
  box.addEventListener(live ? "input" : "change", () => {
    onchange(box.value, live ? GESTURE : undefined);
    show(value());
  });
  return watch(box, value, show);
}

function entriesOf(choices) {
  if (!Array.isArray(choices)) return Object.entries(choices).map(([value, label]) => ({ value, label }));
  return choices.map((choice) => (choice?.label ? choice : { value: choice, label: String(choice) }));
}

/** What the number should have been, or null if it will do. */
function unmet(number, { min = -Infinity, max = Infinity, whole }) {
  if (number >= min && number <= max && (whole ? Number.isSafeInteger : Number.isFinite)(number)) return null;
  const [least, most] = [min, max].map(
    (end) => Number.isFinite(end) && end.toLocaleString("en", { maximumFractionDigits: 9 }),
  );
  const range =
    least && most ? ` from ${least} to ${most}` : least ? ` of ${least} or more` : most ? ` of ${most} or less` : "";
  return `a ${whole ? "whole " : ""}number${range}`;
}
