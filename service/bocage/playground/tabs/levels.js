// The Levels tab: say what a level must be, watch it being bred, and look into what is found.

import { fill, h } from "../frame/dom.js";
import { Answers } from "./levels/answers.js";
import { Controls } from "./levels/controls.js";
import { Easel } from "./levels/easel.js";
import { Found } from "./levels/found.js";
import { Measures } from "./levels/measures.js";
import { Playtest } from "./levels/playtest.js";
import { Progress } from "./levels/progress.js";
import { EVOLVE, loadProblems, problems, Recipe } from "./levels/recipe.js";
import { Run } from "./levels/run.js";
import { reworded } from "./levels/targets.js";
import { summaryOf } from "./levels/work.js";

const FORMATS = [
  { format: "png", extension: "png", label: "PNG picture" },
  { format: "svg", extension: "svg", label: "SVG picture" },
  { format: "text", extension: "txt", label: "Text" },
  { format: "tmj", extension: "tmj", label: "Tiled map, JSON" },
  { format: "tmx", extension: "tmx", label: "Tiled map, XML" },
  { format: "tileset", extension: "png", label: "Tiled tileset" },
  { format: "json", extension: "json", label: "The run's levels" },
  { format: "solution", extension: "json", label: "Solution" },
  { format: "playtest", extension: "json", label: "Playtest figures" },
  { format: "heatmap", extension: "png", label: "Heat map" },
  { format: "replay", extension: "gif", label: "Replay" },
];
const CONTENTS = { json: "levels", solution: "solution", playtest: "playtest", heatmap: "heatmap", replay: "replay" };

export default {
  route: EVOLVE,
  options: {
    problem: "dungeon",
    preset: "locks",
    problemOptions: {}, // Laid over the preset's, as `targets` are.
    targets: {},
    maximize: "route",
    algorithm: "map_elites",
    axes: [],
    generations: 30,
    count: 4,
    symmetry: "",
    fixed: {}, // A letter for each "x,y", counted from 0 at the top left.
    agent: "", // The problem's first.
    episodes: 0, // The agent's own number.
    view: "solution",
    stopAt: null, // The generation that Stop or Go on has put in the place of `generations`.
    selected: "", // The DNA of a level that was found. Without one, the best is shown.
    pasted: "", // DNA of the user's own. While there is some, nothing is bred.
  },
  style: new URL("levels.css", import.meta.url),
  formats: FORMATS,
  summary: summaryOf,
  mount: (frame) => new Levels(frame),
};

class Levels {
  #element = h("div.levels", { hidden: true });
  #waiting = h("div.empty", h("p", "Breeding the first levels. A service that has just started warms up first."));
  #frame;
  #answers;
  #controls;
  #progress;
  #panels;
  #run = null;
  /** The last good result, which stays in view through a refusal: `{recipe, run}`. Pasted DNA has no run. */
  #result = null;
  #scene = null;

  constructor(frame) {
    this.#frame = frame;
    this.#answers = new Answers(frame.signal);
    this.#progress = new Progress(frame);
    const [easel, found, playtest] = [Easel, Found, Playtest].map((Panel) => new Panel(frame, this.#answers));
    const measures = new Measures();
    this.#panels = [measures, easel, found, playtest];
    const level = h("section.card.level", { "aria-label": "The level" }, easel.element, found.strip);
    fill(this.#element, level, measures.element, this.#progress.element, found.map, playtest.element);
    fill(frame.stage, this.#waiting, this.#element);
  }

  fields() {
    return problems && new Recipe(this.#frame.state.options).breeding;
  }

  offers(format) {
    return this.#scene?.recipe.offers(format) ?? true;
  }

  /** Every download is of what is in view, and is named for it: "dungeon-7-solution.json". */
  call({ format, seed }) {
    if (!this.#scene) return null;
    const { problem, pasted } = this.#scene.recipe;
    const { extension } = FORMATS.find((offered) => offered.format === format);
    const filename = `${problem.name}-${pasted ? "own" : seed}-${CONTENTS[format] ?? "level"}.${extension}`;
    return { filename, ...this.#callFor(format) };
  }

  #callFor(format) {
    const { recipe, dna } = this.#scene;
    if (format === "json") return this.#result.run?.call ?? recipe.evaluate(dna);
    if (format === "solution") return recipe.solve(dna);
    if (format === "playtest") return recipe.playtest(dna);
    if (format === "heatmap") return recipe.playtest(dna, { format: "png", picture: format });
    if (format === "replay") return recipe.playtest(dna, { format: "gif" });
    if (format === "tileset") return { ...recipe.render(dna, { format }), filename: `${recipe.problem.name}-tiles.png` };
    return recipe.render(dna, { format, solution: recipe.problem.solver && this.#frame.state.options.view === "solution" });
  }

  /** Brings the run as far as it should be, and draws. What is already done is not done again. */
  async show(_, signal) {
    await loadProblems(signal);
    this.#controls ??= new Controls(this.#frame);
    const recipe = new Recipe(this.#frame.state.options);
    this.#controls.follow();
    this.#controls.blame(null);
    try {
      await (recipe.pasted ? this.#examine(recipe, signal) : this.#breed(recipe, signal));
    } catch (error) {
      signal.throwIfAborted();
      this.#controls.blame(error);
      this.#progress.rest();
      this.#waiting.remove();
      if (this.#result) await this.#draw(signal);
      throw reworded(error, this.#frame.state.options.targets);
    }
    await this.#draw(signal);
  }

  async #examine(recipe, signal) {
    await this.#answers.json(recipe.evaluate(recipe.pasted), signal);
    this.#result = { recipe };
    this.#progress.follow(null);
  }

  async #breed(recipe, signal) {
    const { state } = this.#frame;
    const request = this.#frame.request();
    if (this.#run && !this.#run.isOf(request)) this.#forget({ selected: "", stopAt: null });
    const goal = Number.isInteger(state.options.stopAt) ? state.options.stopAt : request.generations;
    if (!this.#run?.isOf(request) || this.#run.reached > goal) this.#run = new Run(request);
    const run = this.#run;
    const keep = () => (this.#result = { recipe, run });
    while (!run.isAt(goal)) {
      this.#progress.start(run, goal);
      await run.advance(goal, () => this.#progress.follow(run), signal);
      // A level that was clicked meanwhile is of the run before, and may be of another problem.
      if (this.#result && this.#result.run !== run) this.#forget({ selected: "" });
      keep();
      if (!run.isAt(goal)) await this.#draw(signal, { settled: false });
    }
    keep();
    this.#progress.rest();
    this.#progress.follow(run);
  }

  /** Only if there is something to forget, since a change makes the draft the user's own. */
  #forget(blanks) {
    const { state, setOptions } = this.#frame;
    if (Object.keys(blanks).some((name) => state.options[name] !== blanks[name])) setOptions(blanks, { refresh: false });
  }

  /** Until the run has `settled`, the agents are spared levels that will soon be outdone. */
  async #draw(signal, { settled = true } = {}) {
    const answer = this.#result.run?.answer;
    const { selected, agent, episodes } = this.#frame.state.options;
    const recipe = this.#result.recipe.withPlayer(agent, episodes);
    const dna = answer ? selected || answer.best.dna : recipe.pasted;
    this.#waiting.remove();
    const level = await this.#answers.json(recipe.evaluate(dna), signal);
    this.#scene = { recipe, answer, level, dna: level.dna, settled };
    this.#element.hidden = false;
    await Promise.all([this.#controls, ...this.#panels].map((panel) => panel.draw(this.#scene, signal)));
  }
}
