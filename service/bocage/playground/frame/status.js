// The line under the result: what is wrong, and whether the result is out of date. At rest it has the tab's help.

import { fill, h, iconButton, withCode } from "./dom.js";

/**
 * @typedef {{title: string, apply: () => void}} Action
 * @typedef {{tone: "error" | "warning" | "waiting", words: any, actions?: Action[], dismiss?: () => void}} Message
 */

export class Status {
  #ofResult = h("div");
  #ofTask = h("div");
  #dismissed = new Set();

  constructor(help) {
    const banner = h("div.banner", { role: "status" }, this.#ofTask, this.#ofResult);
    this.element = h("div.status", h("span.chip.outdated", "Out of date"), banner, h("p.help", help));
  }

  /** Of the present input. Each stays until there is another result. */
  setMessages(messages) {
    fill(this.#ofResult, messages.map(draw));
  }

  /** One more of those, which the user may close for good. */
  addWarning(words, actions) {
    const key = h("p", words).textContent;
    if (this.#dismissed.has(key) || [...this.#ofResult.querySelectorAll("p")].some((one) => one.textContent === key))
      return;
    const dismiss = () => this.#dismissed.add(key) && element.remove();
    const element = this.#ofResult.appendChild(draw({ tone: "warning", words, actions, dismiss }));
  }

  /** Of something besides the result, such as a download or a dropped file. Null takes it away. */
  setTask(message) {
    fill(this.#ofTask, message && draw({ ...message, dismiss: () => this.setTask(null) }));
  }
}

function draw({ tone, words, actions = [], dismiss }) {
  const buttons = actions
    .filter(Boolean)
    .map(({ title, apply }) => h("button", { onclick: apply }, h("span", withCode(title))));
  return h(`div.message.${tone}`, h("p", words), buttons, dismiss && iconButton("close", "Dismiss", dismiss));
}
