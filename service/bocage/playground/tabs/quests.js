// The Quests tab: results as cards, and what the check has learnt of the grammar.

import { ApiError, fill, getJson, h, number, postJson, segments, select, text, watch } from "./kit.js";
import { additionsBar, takeAdditions } from "./quests/additions.js";
import { analysisOf, totalOf } from "./quests/analysis.js";
import { card, snippet } from "./quests/cards.js";
import { campaignGraph } from "./quests/graph.js";
import { Pins } from "./quests/pins.js";

const ROUTE = "v1/quests";
const MOST_CARDS = 100;
const MODES = {
  weighted: "at their odds",
  uniform: "at even odds",
  unique: "with no repeats",
  ordered: "in order",
  campaign: "as a campaign",
};
const VIEWS = [
  { value: "cards", label: "Cards" },
  { value: "analysis", label: "Analysis" },
];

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
  help: "Click a text for its derivation, or a pick to pin it. Drop a CSV table on a rule.",
  first: "village",
  starter: STARTER,
  options: {
    count: 6,
    mode: "weighted",
    start: "",
    pins: {},
    view: "cards",
    tables: {},
    redraw: {},
    locale: "",
    translation: "",
  },
  optionsFor: ({ source }) => (source?.includes("mode=campaign") ? { mode: "campaign", count: 20 } : {}),
  ofGrammar: ["start", "pins", "tables", "redraw", "locale", "translation"],
  summary: ({ pins }) =>
    Object.keys(pins)
      .map((rule) => `${rule} pinned`)
      .join(", "),
  formats: [
    { format: "json", label: "JSON" },
    { format: "jsonl", label: "JSON Lines" },
    { format: "text", extension: "txt", label: "Plain text" },
    { format: "csv", label: "Spreadsheet" },
  ],
  mount: (frame) => new Quests(frame),
};

class Quests {
  #body = h("div.quests-body.output");
  #total = h("span.total.output");
  #unfolded = new Set();
  #frame;
  #pins;
  #shown = null;

  constructor(frame) {
    this.#frame = frame;
    this.#pins = new Pins(frame);
    const views = segments({ label: "View", choices: VIEWS, ...frame.option("view", { refresh: false }) });
    watch(
      this.#body,
      () => frame.options.view,
      () => {
        this.#draw();
        frame.stage.scrollTop = 0;
      },
    );
    takeAdditions(frame);
    const bar = h("div.quests-bar", views, this.#total, drawingControls(frame), this.#pins.element, additionsBar(frame));
    fill(frame.stage, bar, this.#body);
  }

  checkFields({ options: { start, pins, tables } }) {
    return given({ start, pin: pins, rules: tables });
  }

  fields(state) {
    const { count, mode, locale, translation, redraw } = state.options;
    const more = given({ locale, translation, redraw: mode === "campaign" ? {} : redraw });
    return { count, mode, ...this.checkFields(state), ...more };
  }

  async show({ request, check: { analysis } }, signal) {
    if (analysis.endless && ["uniform", "unique"].includes(request.mode)) throw this.#endless(request.mode);
    if (request.count > MOST_CARDS) await requireAllowed(request.count, signal);
    const page = { ...request, count: Math.min(request.count, MOST_CARDS), tree: true };
    const { quests, next_offset } = await postJson(ROUTE, page, signal).catch((error) => {
      throw this.#withWaysOut(error);
    });
    signal.throwIfAborted();
    const more =
      request.count > quests.length &&
      `These are the first ${quests.length}. Export has all ${request.count.toLocaleString("en")}.`;
    this.#shown = { quests, analysis, ending: next_offset === null ? "That is all of them." : more };
    this.#draw();
  }

  async preview(request, signal) {
    const { quests } = await postJson(ROUTE, { ...request, count: 3 }, signal);
    return snippet(quests);
  }

  #endless(mode) {
    const error = ApiError.ofField("mode", `An endless grammar cannot be drawn ${MODES[mode]}.`);
    error.actions = ["weighted", "ordered"].map((to) => ({
      title: `Draw ${MODES[to]}`,
      apply: () => this.#frame.setOptions({ mode: to }),
    }));
    return error;
  }

  #withWaysOut(error) {
    if (error.blames?.("start"))
      error.actions.push({ title: "Use the grammar's start", apply: () => this.#frame.setOptions({ start: "" }) });
    return this.#pins.withWayOut(error);
  }

  #draw() {
    if (!this.#shown) return;
    const { quests, analysis, ending } = this.#shown;
    const { reveal, options } = this.#frame;
    const isCampaign = Boolean(quests[0]?.after);
    fill(this.#total, !isCampaign && totalOf(analysis));
    if (options.view === "analysis") return fill(this.#body, analysisOf(analysis, reveal));
    const redraw = (rule) => {
      const { redraw: before } = this.#frame.options;
      this.#frame.setOptions({ redraw: { ...before, [rule]: (Object.hasOwn(before, rule) ? before[rule] : 0) + 1 } });
    };
    const shared = { pins: this.#pins, unfolded: this.#unfolded, reveal, redraw: !isCampaign && redraw };
    const cards = quests.map((quest, number) => card(quest, number, shared));
    const graph = isCampaign && campaignGraph(quests, (number) => cards[number].scrollIntoView({ block: "center" }));
    fill(this.#body, graph, h("div.cards", cards), ending && h("p.the-end", ending));
  }
}

/** Without the empty texts and objects. */
function given(fields) {
  const isGiven = ([, value]) => (value instanceof Object ? Object.keys(value).length : value);
  return Object.fromEntries(Object.entries(fields).filter(isGiven));
}

/** Only the first cards are asked for, so the service would not refuse too many until the export. */
async function requireAllowed(count, signal) {
  const { max_count: most } = await getJson("v1/limits", signal);
  if (count > most) throw ApiError.ofField("count", `This service gives at most ${most.toLocaleString("en")} at once.`);
}

function drawingControls({ option, setOptions }) {
  const modes = Object.entries(MODES).map(([value, label]) => ({ value, label }));
  const start = { ...option("start"), onchange: (rule) => setOptions({ start: rule.trim() }) };
  return h(
    "div.drawing.inline",
    number({
      label: "How many",
      name: "count max_count max_work max_output_bytes",
      whole: true,
      limits: { min: 1 },
      ...option("count"),
    }),
    select({ label: "Mode", name: "mode", choices: modes, ...option("mode") }),
    text({ label: "Start rule", name: "start", placeholder: "its own", ...start }),
    text({ label: "Language", name: "locale", placeholder: "en, de…", ...option("locale") }),
  );
}
