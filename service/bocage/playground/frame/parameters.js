// A control for each `let` of the grammar.

import { entry, group, select, slider, toggle } from "./controls.js";
import { fill, h } from "./dom.js";

export class Parameters {
  element = h("div.parameters");
  #declared = null;
  #draft;
  #onchange;

  constructor(draft, onchange) {
    this.#draft = draft;
    this.#onchange = onchange;
  }

  /** Follows the grammar. The controls are rebuilt only if the declarations differ, so that none loses the focus. */
  declare(declared) {
    if (JSON.stringify(declared) === JSON.stringify(this.#declared)) return;
    this.#declared = declared;
    this.#draw();
  }

  /** The user's values that the grammar takes. The rest stay in the draft, as a `let` may be gone only for a moment. */
  values() {
    const { params } = this.#draft.state;
    if (!this.#declared) return params;
    const taken = this.#declared.filter((one) => Object.hasOwn(params, one.name) && allows(one, params[one.name]));
    return Object.fromEntries(taken.map(({ name }) => [name, params[name]]));
  }

  #draw() {
    const values = new Map(Object.entries(this.values()));
    const reset = h("button.quiet.reset", { hidden: !values.size, onclick: () => this.#reset() }, "Reset");
    const rows = this.#declared.map((declared) =>
      control(declared, values.get(declared.name) ?? declared.default, (value) => {
        reset.hidden = false;
        this.#onchange({ ...this.#draft.state.params, [declared.name]: value });
      }),
    );
    fill(this.element, rows.length > 0 && group("Parameters", rows, reset));
  }

  #reset() {
    this.#onchange({});
    this.#draw();
    this.element.querySelector("input, select").focus();
  }
}

function allows({ min = -Infinity, max = Infinity, choices, default: usual }, value) {
  if (choices) return choices.includes(value);
  return typeof value === typeof usual && (typeof value !== "number" || (min <= value && value <= max));
}

function control(declared, value, onchange) {
  const { name, description, type, min, max, choices } = declared;
  const common = { label: name, hint: description, value, onchange };
  if (choices) return select({ ...common, choices });
  if (type === "boolean") return toggle(common);
  return min == null ? entry(common) : slider({ ...common, min, max, step: stepOf(declared) });
}

/** A range does not say whether it is of whole numbers. One that starts at 0 and is short is taken for a share. */
function stepOf({ min, max, default: usual }) {
  const whole = [min, max, usual].every(Number.isInteger) && (min > 0 ? max - min > 1 : max - min > 3);
  return whole ? 1 : 10 ** Math.floor(Math.log10((max - min || 1) / 20));
}
