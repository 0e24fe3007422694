// How an agent fares on the level: its figures, and its learning curve.

import { counted, fill, h, withCode } from "../kit.js";
import { refusal } from "./answers.js";
import { chart, figure, spaced } from "./parts.js";

const HEADROOM = 1.6; // So that steady steps do not lie under a steady success rate of 1.

export class Playtest {
  #player = h("span.muted");
  #body = h("div.grown.output");
  element = h(
    "section.card.playtest",
    { "aria-label": "Playtest" },
    h("header", h("h3", "Playtest"), this.#player),
    this.#body,
  );
  #answers;

  constructor(answers) {
    this.#answers = answers;
  }

  async draw({ recipe, dna, settled }, signal) {
    const say = (text) => {
      fill(this.#player);
      fill(this.#body, h("div.aside", h("p", withCode(text))));
    };
    if (!recipe.agent) return say("No agent plays this problem.");
    if (!settled) return say("An agent will play when the run stops.");
    const call = recipe.playtest(dna);
    if (!this.#answers.has(call)) say("The agent is playing…");
    const played = await this.#answers.json(call, signal).catch(refusal);
    if (played.refusal) return say(played.refusal);

    const series = (name) => played.curve.map((point) => point[name]);
    const lines = [
      { name: "success rate", values: series("success_rate"), range: [0, 1] },
      { name: "steps", values: series("mean_steps"), range: [0, HEADROOM * Math.max(...series("mean_steps"))] },
    ];
    const figures = Object.entries(recipe.problem.agents[played.agent].figures).map(([name, title]) =>
      h(
        "div",
        { title },
        h("dt", spaced(name)),
        h("dd", played[name] == null ? h("span.muted", "none") : figure(played[name])),
      ),
    );
    fill(this.#player, `${played.agent}, ${counted(played.episodes, "episode")}`);
    const warnings = played.warnings.map(({ message, hint }) => h("p.warning", { title: hint }, withCode(message)));
    fill(this.#body, warnings, chart("Learning curve", lines, played.curve.length), h("dl", figures));
  }
}
