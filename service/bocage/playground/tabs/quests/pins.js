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

  #free(rule) {
    this.#set(Object.fromEntries(Object.entries(this.#all).filter(([name]) => name !== rule)));
  }

  #set(pins) {
    this.#frame.setOptions({ pins });
    this.#draw();
    this.element.focus({ preventScroll: true }); // The button that had the focus is about to be redrawn.
  }

  #draw() {
    const chips = Object.entries(this.#all).map(([rule, pin]) => {
      const text = pin instanceof Object ? Object.values(pin).join(", ") : String(pin);
      const attributes = { onclick: () => this.#free(rule), "aria-label": `Unpin ${rule}` };
      return h("button.pin.held", attributes, icon("pin"), h("small", rule), h("span", text), icon("close"));
    });
    fill(this.element, chips);
  }
}

function waysToPin({ text, tags = {}, isFixed }) {
  const byTags = "id" in tags ? { id: tags.id } : Object.keys(tags).length > 0 && tags;
  return [isFixed && text, byTags].filter((way) => way !== false);
}
