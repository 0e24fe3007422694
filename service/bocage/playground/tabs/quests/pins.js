// Pins hold a rule to one pick. The bar that lists them does not wait for a result, so one that an edit has broken can
// always be taken out.

import { postJson } from "../../frame/api.js";
import { fill, h, icon } from "../../frame/dom.js";
import { notify } from "../../frame/notices.js";

export class Pins {
  element = h("div.pins", { role: "group", "aria-label": "Pins", tabindex: -1 });
  #frame;

  constructor(frame) {
    this.#frame = frame;
    this.#draw();
  }

  /** A button that pins a rule to a pick, or frees it. */
  button(rule, pick, ...contents) {
    const ways = waysToPin(pick);
    const held = Object.hasOwn(this.#all, rule) && JSON.stringify(this.#all[rule]);
    const pressed = ways.some((way) => JSON.stringify(way) === held);
    const onclick = () => (pressed ? this.#free(rule) : this.#hold(rule, pick.text, ways).catch(this.#frame.fail));
    const label = `Pin ${rule} to ${pick.text}`;
    return h("button.pin", { onclick, "aria-pressed": pressed, "aria-label": label, title: label }, icon("pin"), contents);
  }

  /** If the grammar would pass its check but for the pins: which of them no longer fit, and the way out. */
  async misfit({ kind, diagnostics }, signal) {
    const rules = Object.keys(this.#all);
    if (!kind || !rules.length) return null;
    const { grammar, params, start } = this.#frame.request();
    const unpinned = await postJson("v1/grammars/check", { grammar, params, start }, signal);
    if (!unpinned.valid) return null;
    const named = rules.filter((rule) => diagnostics.some(({ message }) => message.startsWith(`\`pin.${rule}\``)));
    const stale = named.length ? named : rules;
    const listed = stale.map((rule) => `\`${rule}\` to “${textOf(this.#all[rule])}”`).join(" and ");
    const message = `Pinning ${listed} no longer fits the grammar.`;
    return { message, remedy: "Unpin", onclick: () => this.#free(...stale), diagnostics: unpinned.diagnostics };
  }

  get #all() {
    return this.#frame.state.options.pins;
  }

  /** Only the service knows whether a text is an alternative's own, so each way is checked before it is taken. */
  async #hold(rule, text, ways) {
    const { grammar, params, start } = this.#frame.request();
    for (const way of ways) {
      const pin = { ...this.#all, [rule]: way };
      const { valid } = await postJson("v1/grammars/check", { grammar, params, start, pin }, this.#frame.signal);
      if (valid) return this.#set(pin);
    }
    notify(`“${text}” cannot be pinned: a pin takes a fixed or tagged alternative, in a grammar with no mistakes.`);
  }

  #free(...rules) {
    this.#set(Object.fromEntries(Object.entries(this.#all).filter(([name]) => !rules.includes(name))));
  }

  #set(pins) {
    this.#frame.setOptions({ pins });
    this.#draw();
    this.element.focus({ preventScroll: true }); // The button that had the focus is about to be redrawn.
  }

  #draw() {
    const chips = Object.entries(this.#all).map(([rule, pin]) => {
      const attributes = { onclick: () => this.#free(rule), "aria-label": `Unpin ${rule}` };
      return h("button.pin.held", attributes, icon("pin"), h("small", rule), h("span", textOf(pin)), icon("close"));
    });
    fill(this.element, chips);
  }
}

function textOf(pin) {
  return pin instanceof Object ? Object.values(pin).join(", ") : String(pin);
}

function waysToPin({ text, tags = {}, isFixed }) {
  const byTags = "id" in tags ? { id: tags.id } : Object.keys(tags).length > 0 && tags;
  return [isFixed && text, byTags].filter((way) => way !== false);
}
