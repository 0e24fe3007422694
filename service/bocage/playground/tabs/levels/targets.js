// The targets in force, each with its least and its most. The user's own lie over the preset's and the problem's.

import { h, icon } from "../../frame/dom.js";

export const EXPRESSION = { type: "text", list: "quantities", autocapitalize: "off" };
const NUMBER = { type: "number", step: "any" };

/** A refusal of a target whose ends are the wrong way round, in the page's own words. Any other is left as it is. */
export function reworded(error, targets) {
  const blames = (name) => error.problem?.errors?.some(({ field }) => field === `targets.${name}.max`);
  const [name, range] = Object.entries(targets).find(([name, range]) => blames(name) && range?.min > range?.max) ?? [];
  return range ? new Error(`The least \`${name}\`, ${range.min}, is above the most, ${range.max}. Change one of them.`) : error;
}

export class Targets {
  #list = h("ul");
  #name = h("input", { ...EXPRESSION, placeholder: "A metric, or an expression", "aria-label": "New target" });
  element = h("div.targets", this.#list, h("form", { onsubmit: (event) => this.#add(event) }, this.#name, h("button", "Add")));
  #frame;
  #meanings;
  /** Those that are not the user's. They depend on the options, so each level's measures bring them up to date. */
  #usual;
  #rows = new Map();

  constructor(frame, { problem, preset, figures }) {
    this.#frame = frame;
    this.#meanings = { ...figures, ...problem.metrics };
    this.#usual = { ...problem.targets, ...preset?.targets };
    this.#show();
  }

  draw({ targets }) {
    const own = this.#frame.state.options.targets;
    const overlaid = Object.entries(this.#usual).filter(([name]) => name in own);
    const reported = targets.filter(({ target }) => !(target in own)).map(({ target, min, max }) => [target, { min, max }]);
    this.#usual = Object.fromEntries([...overlaid, ...reported]);
    this.#show();
  }

  /** Rows are kept, and not made anew, since levels arrive while the user types. */
  #show() {
    const ranges = Object.entries({ ...this.#usual, ...this.#frame.state.options.targets }).filter(([, range]) => range);
    for (const [name, row] of this.#rows) {
      if (!row.blank && !ranges.some(([other]) => other === name)) this.#drop(name);
    }
    for (const [name, range] of ranges) {
      for (const box of this.#row(name).querySelectorAll("input")) {
        if (box !== document.activeElement) box.value = range[box.name] ?? "";
      }
    }
  }

  #row(name) {
    if (this.#rows.has(name)) return this.#rows.get(name);
    const boxes = Object.entries({ min: "Least", max: "Most" }).map(([end, word]) =>
      h("input", { ...NUMBER, name: end, placeholder: end, "aria-label": `${word} ${name}`, "data-field": `targets.${name}` }),
    );
    const onchange = () => {
      const bounds = boxes.filter(({ value }) => value !== "").map((box) => [box.name, box.valueAsNumber]);
      row.blank = !bounds.length;
      this.#set(name, row.blank ? null : Object.fromEntries(bounds));
    };
    const onclick = () => {
      this.#drop(name);
      this.#set(name, null);
      this.#name.focus({ preventScroll: true });
    };
    const remove = h("button.quiet", { onclick, "aria-label": `Remove ${name}` }, icon("close"));
    const row = h("li", { onchange }, h("span", { title: this.#meanings[name] }, name), boxes, remove);
    this.#rows.set(name, row);
    return this.#list.appendChild(row);
  }

  #drop(name) {
    this.#rows.get(name).remove();
    this.#rows.delete(name);
  }

  /** A new row is `blank`, and no target, until it has a bound. */
  #add(event) {
    event.preventDefault();
    const name = this.#name.value.trim();
    if (!name) return this.#name.focus();
    this.#name.value = "";
    if (!this.#rows.has(name)) this.#row(name).blank = true;
    this.#row(name).querySelector("input").focus();
  }

  #set(name, range) {
    const targets = { ...this.#frame.state.options.targets, [name]: range };
    if (!range && !(name in this.#usual)) delete targets[name];
    this.#frame.setOptions({ targets });
  }
}
