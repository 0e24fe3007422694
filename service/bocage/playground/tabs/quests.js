// The Quests tab: results as cards, and what the check has learnt of the grammar.

import { postJson } from "../frame/api.js";
import { segments } from "../frame/controls.js";
import { fill, h } from "../frame/dom.js";
import { analysisOf, totalOf } from "./quests/analysis.js";
import { card, snippet } from "./quests/cards.js";
import { Pins } from "./quests/pins.js";

const ROUTE = "v1/quests";
const COUNTS = [1, 6, 12, 24, 60];
const MODES = { weighted: "at their odds", uniform: "at even odds", unique: "with no repeats", ordered: "in order" };
const VIEWS = [{ value: "cards", label: "Cards" }, { value: "analysis", label: "Analysis" }];

const STARTER = `# A rule is a name, an arrow, and choices.
# Add a foe of your own, and watch.
kind: quest

let level = 3 in 1..10  # The player's level.

quest -> kill(target = foe, count = 2..(2 + level))
  "{giver} wants {count} {target.s} gone from {place}."

title -> "Trouble at {place}"
  | "A Plague of {foe.s.capitalize}"

giver -> "The miller" | "Old Nan" | "A monk" | "The reeve"
place -> "the ford" {land: wet} | "the high fold" {land: dry}
  | "Heron Mere" {land: wet} | "Gallows Hill" {land: dry}
foe -> eel {land: wet} | wolf {land: dry} | goblin | rat

pair place with foe by land  # No eels on the hill.
keep: giver, foe             # The same one throughout.
fields: title
`;

export default {
  route: ROUTE,
  first: "village",
  starter: STARTER,
  options: { count: 6, mode: "weighted", start: "", pins: {}, view: "cards" },
  style: new URL("quests.css", import.meta.url),
  formats: [
    { format: "json", extension: "json", label: "JSON" },
    { format: "jsonl", extension: "jsonl", label: "JSON Lines" },
    { format: "text", extension: "txt", label: "Plain text" },
  ],
  mount: (frame) => new Quests(frame),
};

class Quests {
  #body = h("div.quests-body");
  #total = h("span.total");
  #unfolded = new Set();
  #frame;
  #pins;
  #checked = null;
  #shown = null;

  constructor(frame) {
    this.#frame = frame;
    this.#pins = new Pins(frame);
    const onchange = (view) => {
      frame.setOptions({ view }, { refresh: false });
      this.#draw();
      frame.stage.scrollTop = 0;
    };
    const views = segments({ label: "View", value: frame.state.options.view, choices: VIEWS, onchange });
    fill(frame.stage, h("div.quests-bar", views, this.#total, drawingControls(frame), this.#pins.element), this.#body);
  }

  checkFields() {
    const { start, pins } = this.#frame.state.options;
    return { ...(start && { start }), ...(Object.keys(pins).length > 0 && { pin: pins }) };
  }

  fields() {
    const { count, mode } = this.#frame.state.options;
    return { count, mode, ...this.checkFields() };
  }

  checked({ analysis }) {
    this.#checked = analysis;
  }

  misfit(answer, signal) {
    return this.#pins.misfit(answer, signal);
  }

  async show(request, signal) {
    const analysis = this.#checked;
    if (analysis.endless && ["uniform", "unique"].includes(request.mode)) {
      throw new Error(`An endless grammar cannot be drawn ${MODES[request.mode]}. Draw ${MODES.weighted}, or ${MODES.ordered}.`);
    }
    const { quests, next_offset } = await postJson(ROUTE, { ...request, tree: true }, signal);
    signal.throwIfAborted();
    this.#shown = { quests, analysis, isAll: next_offset === null };
    this.#draw();
  }

  async preview(request, signal) {
    const { quests } = await postJson(ROUTE, { ...request, count: 3 }, signal);
    return snippet(quests);
  }

  #draw() {
    if (!this.#shown) return;
    const { quests, analysis, isAll } = this.#shown;
    const { reveal, state } = this.#frame;
    fill(this.#total, totalOf(analysis));
    if (state.options.view === "analysis") return fill(this.#body, analysisOf(analysis, reveal));
    const shared = { pins: this.#pins, unfolded: this.#unfolded, reveal };
    const cards = quests.map((quest, number) => card(quest, number, shared));
    fill(this.#body, h("div.cards", cards), isAll && h("p.the-end", "That is all of them."));
  }
}

/** They read as a sentence: "Draw 6 at their odds from quest". */
function drawingControls({ state: { options }, setOptions }) {
  const choice = (name, label, values, textOf) =>
    h(
      "select",
      { "aria-label": label, onchange: ({ target }) => setOptions({ [name]: values[target.selectedIndex] }) },
      values.map((value) => h("option", { selected: value === options[name] }, textOf(value))),
    );
  const onchange = ({ target }) => setOptions({ start: target.value.trim() });
  return h(
    "div.drawing",
    h("span.wordy", "Draw"),
    choice("count", "How many", [...new Set([...COUNTS, options.count])], String),
    choice("mode", "Mode", Object.keys(MODES), (mode) => MODES[mode]),
    "from",
    h("input", { type: "text", value: options.start, placeholder: "the start", "aria-label": "Start rule", onchange }),
  );
}
