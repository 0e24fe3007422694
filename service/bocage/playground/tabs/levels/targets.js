// The targets in force, each with its least and its most. The user's own lie over the preset's and the problem's.

import { bind, h, iconButton, named, numberBox } from "../kit.js";

export const EXPRESSION = { type: "text", list: "quantities", autocapitalize: "off" };

export class Targets {
  #list = h("ul");
  #name = h("input", { ...EXPRESSION, placeholder: "A metric, or an expression", "aria-label": "New target" });
  element = h(
    "div.targets",
    this.#list,
    h("form", { onsubmit: (event) => this.#add(event) }, this.#name, h("button", "Add")),
  );
  #frame;
  #meanings;
  /** Those that are not the user's. They depend on the options, so each level's measures bring them up to date. */
  #usual;
  #rows = new Map();
  /** Rows with no bound, which are no targets yet. */
  #blank = new Set();

  constructor(frame, { problem, preset, figures }) {
    this.#frame = frame;
    this.#meanings = { ...figures, ...problem.metrics };
    this.#usual = { ...problem.targets, ...preset?.targets };
    named(this.element, "Targets", "targets");
    bind(this.#list, () => this.#show());
  }

  learn({ targets }) {
    const own = this.#frame.options.targets;
    const overlaid = Object.entries(this.#usual).filter(([name]) => name in own);
    const reported = targets
      .filter(({ target }) => !(target in own))
      .map(({ target, min, max }) => [target, { min, max }]);
    this.#usual = Object.fromEntries([...overlaid, ...reported]);
  }

  get #ranges() {
    return new Map(Object.entries({ ...this.#usual, ...this.#frame.options.targets }).filter(([, range]) => range));
  }

  /** Rows are kept, and not made anew, since levels arrive while the user types. */
  #show() {
    const names = new Set([...this.#ranges.keys(), ...this.#blank]);
    for (const [name, row] of this.#rows) if (!names.has(name) && this.#rows.delete(name)) row.remove();
    for (const name of names) if (!this.#rows.has(name)) this.#rows.set(name, this.#list.appendChild(this.#row(name)));
  }

  #row(name) {
    const boxes = Object.entries({ min: "Least", max: "Most" }).map(([end, word]) => {
      const onchange = (bound) => {
        const bounds = Object.entries({ ...this.#ranges.get(name), [end]: bound }).filter(([, value]) => value != null);
        this.#blank[bounds.length ? "delete" : "add"](name);
        this.#set(name, bounds.length ? Object.fromEntries(bounds) : null);
      };
      const box = numberBox({
        label: `${word} ${name}`,
        placeholder: end,
        value: () => this.#ranges.get(name)?.[end] ?? null,
        onchange,
      });
      return named(h("span.bound", box), box.ariaLabel, `targets.${name}.${end}`);
    });
    const remove = () => {
      this.#name.focus({ preventScroll: true });
      this.#blank.delete(name);
      this.#set(name, null);
      this.#show();
    };
    const row = h(
      "li",
      h("span.quantity", { title: this.#meanings[name] }, name),
      boxes,
      iconButton("close", `Remove ${name}`, remove),
    );
    return named(row, `The target ${name}`, `targets.${name}`);
  }

  #add(event) {
    event.preventDefault();
    const name = this.#name.value.trim();
    if (!name) return this.#name.focus();
    this.#name.value = "";
    if (!this.#rows.has(name)) this.#blank.add(name);
    this.#show();
    this.#rows.get(name).querySelector("input").focus();
  }

  #set(name, range) {
    const targets = { ...this.#frame.options.targets, [name]: range };
    if (!range && !(name in this.#usual)) delete targets[name];
    this.#frame.setOptions({ targets });
  }
}
