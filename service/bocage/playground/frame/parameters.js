// A control for each `let` of the grammar.

import { bind, keyed } from "./binding.js";
import { group, number, select, slider, text, toggle } from "./controls.js";
import { h } from "./dom.js";

/** The user's values that the grammar takes. The rest stay in the draft, as a `let` may be gone only for a moment. */
export function allowed(declared, given) {
  const taken = declared.filter((one) => Object.hasOwn(given, one.name) && allows(one, given[one.name]));
  return Object.fromEntries(taken.map(({ name }) => [name, given[name]]));
}

/** `declared()` gives the check's `params`, and `given()` the user's values. */
export function parameters(declared, given, onchange) {
  const inForce = () => new Map(Object.entries(allowed(declared(), given())));
  const row = ({ name }) => {
    const latest = () => declared().find((one) => one.name === name);
    const value = () => inForce().get(name) ?? latest().default;
    return control(latest, { value, onchange: (to, how) => onchange({ ...given(), [name]: to }, how) });
  };
  const reset = h("button.quiet.reset", "Reset");
  reset.addEventListener("click", () => {
    reset.parentNode.querySelector("input, select").focus();
    onchange({});
  });
  bind(reset, () => (reset.hidden = !inForce().size));
  // A default or a range may follow another parameter, and so is no reason to rebuild the slider that is being dragged.
  const shapes = () =>
    declared().map(({ default: _, min, max, ...rest }) => ({
      ...rest,
      step: min != null && stepOf({ ...rest, min, max }),
    }));
  return keyed("div.parameters", shapes, (all) => all.length > 0 && group("Parameters", all.map(row), reset));
}

function allows({ min = -Infinity, max = Infinity, whole, choices, default: usual }, value) {
  if (choices) return choices.includes(value);
  if (typeof value !== typeof usual) return false;
  return typeof value !== "number" || (min <= value && value <= max && (!whole || Number.isInteger(value)));
}

function control(latest, binding) {
  const { name, description, type, min, whole, choices } = latest();
  const common = { label: name, hint: description, name: `params.${name}`, ...binding };
  if (choices) return select({ ...common, choices });
  if (type === "boolean") return toggle(common);
  if (type === "text") return text({ ...common, live: true });
  if (min == null) return number({ ...common, whole });
  return slider({ ...common, min: () => latest().min, max: () => latest().max, step: stepOf(latest()), whole });
}

/** Where a `let` does not say that it is whole, its ends tell. A short range from 0, such as `0..2`, is taken for a scale. */
function stepOf({ min, max, whole }) {
  const looksWhole = Number.isInteger(min) && Number.isInteger(max) && (min > 0 || max - min > 2);
  return whole || looksWhole ? 1 : 10 ** Math.floor(Math.log10((max - min || 1) / 20));
}
