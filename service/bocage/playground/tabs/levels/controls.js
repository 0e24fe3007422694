// What a level must be: its problem, its targets, and the agent that plays it.

import { bind, emptyAtZero, fill, group, h, keyed, named, number, select, text, toggle, withCode } from "../kit.js";
import { breedingControls } from "./breeding.js";
import { legendControls } from "./legend.js";
import { titled } from "./parts.js";
import { problems, Recipe } from "./recipe.js";
import { EXPRESSION, Targets } from "./targets.js";
import { forPreset, forProblem, setKeepingWork } from "./work.js";

const choiceOf = (value) => ({ value, label: titled(value) });
const about = (words) => words && h("p.about", withCode(words));

export class Controls {
  /** Whether the pasted text was refused. It is then likely meant for the problem that is chosen next. */
  isPastedRefused = false;
  #frame;
  #targets;
  #scene = null;

  /** `learning` builds the controls for examples, which are the only ones while there are any. */
  constructor(frame, learning) {
    this.#frame = frame;
    const shape = () =>
      problems.length && (frame.options.examples.length > 0 || [frame.options.problem, frame.options.preset]);
    fill(
      frame.controls,
      keyed("div.level-controls", shape, (key) => Boolean(key) && (key === true ? learning() : this.#build(learning))),
    );
  }

  /** A level shows which targets are in force, and the size that its DNA gives. */
  learn(scene) {
    this.#scene = scene;
    if (scene.recipe.isLike(this.#recipe)) this.#targets.learn(scene.level);
  }

  get #recipe() {
    return new Recipe(this.#frame.state);
  }

  #build(learning) {
    const frame = this.#frame;
    const { problem, preset } = this.#recipe;
    const choose = (name) => setKeepingWork(frame, forProblem(name, this.isPastedRefused ? frame.options : {}));
    const presets = [{ value: "", label: "None" }, ...Object.keys(problem.presets).map(choiceOf)];
    const score = { ...frame.option("maximize"), onchange: (words) => frame.setOptions({ maximize: words.trim() }) };
    const quantities = keyed(
      "datalist",
      () => Object.entries({ ...problem.metrics, ...this.#recipe.figures }),
      (entries) => entries.map(([value, meaning]) => h("option", { value }, meaning)),
    );
    const options = Object.entries(problem.options).map(([name, option]) => this.#option(name, option));
    this.#targets = new Targets(frame, this.#recipe);
    return [
      Object.assign(quantities, { id: "quantities" }),
      group(
        "Problem",
        select({
          label: "Problem",
          name: "problem",
          choices: problems.map(({ name }) => choiceOf(name)),
          ...frame.option("problem"),
          onchange: choose,
        }),
        (presets.length > 1 || frame.options.preset !== "") &&
          select({
            label: "Preset",
            name: "preset",
            choices: presets,
            ...frame.option("preset"),
            onchange: (to) => setKeepingWork(frame, forPreset(to)),
          }),
        about(preset?.description ?? problem.description),
        named(h("div.pairs", options), "Size", "max_cells"),
      ),
      group(
        "Targets",
        this.#targets.element,
        text({ label: "Maximize", name: "maximize", ...EXPRESSION, placeholder: "Nothing", ...score }),
      ),
      h(
        "div.later",
        breedingControls(frame),
        this.#recipe.tiled && legendControls(frame, problem),
        this.#playtest(problem),
        learning(),
      ),
    ];
  }

  #playtest({ agents }) {
    const frame = this.#frame;
    const agent = { ...frame.option("agent"), value: () => this.#recipe.namedAgent ?? "" };
    const choices = [{ value: "", label: "One that suits the level" }, ...Object.keys(agents).map(choiceOf)];
    return (
      Object.keys(agents).length > 0 &&
      group(
        "Playtest",
        select({ label: "Agent", name: "agent playtest", choices, ...agent }),
        keyed("div", agent.value, (name) => about(agents[name]?.description)),
        number({
          label: "Episodes",
          name: "playtest.episodes",
          placeholder: "The usual",
          whole: true,
          limits: { min: 1 },
          ...emptyAtZero(frame.option("episodes")),
        }),
      )
    );
  }

  #option(name, { description }) {
    const frame = this.#frame;
    const { problem, preset } = this.#recipe;
    const usual = this.#recipe.usual(name);
    const onchange = (to) => {
      const { [name]: _, ...others } = frame.options.problemOptions;
      frame.setOptions({ problemOptions: to == null ? others : { ...others, [name]: to } });
    };
    const common = { label: titled(name), name: `options.${name}`, onchange };
    if (typeof usual === "boolean") {
      return Object.assign(toggle({ ...common, value: () => frame.options.problemOptions[name] ?? usual }), {
        title: description,
      });
    }
    if (typeof usual !== "number" && name !== "search_nodes") return null; // The rest are lists.
    // Such as a Sokoban level's `crates`, which is only where breeding starts until it is given.
    const isLoose =
      Number.isInteger(usual) &&
      name in problem.metrics &&
      !problem.targets[name] &&
      !preset?.options?.[name] &&
      this.#recipe.tiled;
    const isGiven = () => this.#recipe.givenSizes.includes(name);
    const value = () =>
      isGiven() ? this.#sizeInView(name) : (frame.options.problemOptions[name] ?? (isLoose ? null : usual));
    const row = number({ ...common, placeholder: isLoose ? "any" : "usual", value });
    return bind(row, () => {
      row.querySelector("input").disabled = isGiven();
      row.title = isGiven() ? "The DNA sets it." : description;
    });
  }

  #sizeInView(name) {
    if (this.#scene?.recipe.problem !== this.#recipe.problem) return null;
    const rows = this.#scene.dna.split("\n");
    const words = this.#scene.dna.split(" ").length;
    return {
      width: rows[0].length,
      length: rows[0].length,
      height: rows.length,
      points: rows.length,
      n: words,
      piles: words,
    }[name];
  }
}
