// Pins hold a rule to one pick. The bar that lists them does not wait for a result, so one that an edit has broken can
// always be taken out.

import { ApiError, bind, h, icon, isSame, keyed, named, notify, postJson } from "../kit.js";

export class Pins {
  #frame;

  constructor(frame) {
    this.#frame = frame;
    const chip = ([rule, pin]) => {
      const attributes = { onclick: () => this.#free(rule), "aria-label": `Unpin ${rule}` };
      const button = h(
        "button.pin.held",
        attributes,
        icon("pin"),
        h("small", rule),
        h("span", textOf(pin)),
        icon("close"),
      );
      return named(h("span", button), `The pin on ${rule}`, `pin.${rule}`);
    };
    this.element = named(
      keyed(
        "div.pins",
        () => Object.entries(this.#all),
        (pins) => pins.map(chip),
      ),
      "Pins",
      "pin",
    );
    Object.assign(this.element, { role: "group", ariaLabel: "Pins", tabIndex: -1 });
  }

  /** A button that pins a rule to a pick, or frees it. */
  button(rule, pick, ...contents) {
    const ways = waysToPin(pick);
    const isHeld = () => Object.hasOwn(this.#all, rule) && ways.some((way) => isSame(way, this.#all[rule]));
    const onclick = () => (isHeld() ? this.#free(rule) : this.#hold(rule, pick.text, ways));
    const label = `Pin ${rule} to ${pick.text}`;
    const button = h("button.pin", { onclick, "aria-label": label, title: label }, icon("pin"), contents);
    return bind(button, () => (button.ariaPressed = isHeld()));
  }

  /** The grammar has passed its check without them, so if now nothing fits, that is their doing too. */
  withWayOut(error) {
    const rules = Object.keys(this.#all);
    if (rules.length && error.problem?.type === "urn:bocage:nothing-fits")
      error = ApiError.ofField("pin", "No result has all of them.");
    if (!error.blames?.("pin")) return error;
    const blamed = rules.filter((rule) => error.blames(`pin.${rule}`));
    error.actions.push({ title: "Unpin", apply: () => this.#free(...(blamed.length ? blamed : rules)) });
    return error;
  }

  get #all() {
    return this.#frame.options.pins;
  }

  /** It is taken at once. Only the service knows whether a text is an alternative's own, so it may then be put right. */
  async #hold(rule, text, ways) {
    this.#set({ ...this.#all, [rule]: ways[0] });
    const {
      source: grammar,
      options: { start, tables },
    } = this.#frame.state;
    const ask = (way) =>
      postJson("v1/grammars/check", { grammar, start: start || undefined, rules: tables, pin: { [rule]: way } }, this.#frame.signal);
    if (ways.length < 2) return;
    const checks = await Promise.all(ways.map(ask)).catch(() => []);
    const better = checks.findIndex(({ valid }) => valid);
    if (better < 1 || !isSame(this.#all[rule], ways[0])) return;
    notify(`“${text}” is pinned by its tags.`);
    this.#frame.correct({ pins: { ...this.#all, [rule]: ways[better] } });
    this.#frame.refresh();
  }

  #free(...rules) {
    this.#set(Object.fromEntries(Object.entries(this.#all).filter(([name]) => !rules.includes(name))));
  }

  #set(pins) {
    this.#frame.setOptions({ pins });
    this.element.focus({ preventScroll: true }); // The button that had the focus is about to be redrawn.
  }
}

function textOf(pin) {
  return pin instanceof Object ? Object.values(pin).join(", ") : String(pin);
}

function waysToPin({ text, tags = {}, isFixed }) {
  const byTags = "id" in tags ? { id: tags.id } : Object.keys(tags).length > 0 && tags;
  return [isFixed && text, byTags].filter((way) => way !== false);
}
