// What a level must be, and how it is bred.

import { field, group, select, toggle } from "../../frame/controls.js";
import { counted, h } from "../../frame/dom.js";
import { withCode } from "../../frame/editor.js";
import { refill, titled } from "./parts.js";
import { problems, Recipe } from "./recipe.js";
import { EXPRESSION, Targets } from "./targets.js";
import { setKeepingWork } from "./work.js";

const ALGORITHMS = { genetic: "Genetic", steady_state: "Steady state", map_elites: "MAP-Elites" };
const SYMMETRIES = { "": "None", left_right: "Left and right", top_bottom: "Top and bottom", both: "Both ways" };
const choices = (labels) => Object.entries(labels).map(([value, label]) => ({ value, label }));
const named = (value) => ({ value, label: titled(value) });
const names = (entries) => Object.keys(entries).map(named);

const forPreset = () => ({ problemOptions: {}, targets: {}, pasted: "" });

/** It raises the problem's first axis, since its usual targets alone are met at once. */
function forProblem(chosen) {
  const [maximize = ""] = problems.find(({ name }) => name === chosen)?.axes ?? [];
  return { ...forPreset(), preset: "", maximize, axes: [], symmetry: "", fixed: {}, agent: "", episodes: 0 };
}

export class Controls {
  #frame;
  #targets;
  #breeding = h("div");
  #drawn;

  constructor(frame) {
    this.#frame = frame;
    this.#build();
  }

  draw({ recipe, level }) {
    if (recipe.isLike(this.#recipe)) this.#targets.draw(level);
  }

  /** The stage can paint cells and choose an algorithm too. */
  follow() {
    if (this.#drawn !== this.#breedingKey) this.#drawBreeding();
  }

  /** Marks the controls that a refusal names. */
  blame(error) {
    const fields = error?.problem?.errors?.map(({ field }) => `${field}.`) ?? [];
    for (const control of this.#frame.controls.closest(".workbench").querySelectorAll("[data-field]")) {
      control.ariaInvalid = fields.some((field) => field.startsWith(`${control.dataset.field}.`));
    }
  }

  get #recipe() {
    return new Recipe(this.#frame.state.options);
  }

  get #breedingKey() {
    const { algorithm, fixed } = this.#frame.state.options;
    return `${algorithm} ${Object.keys(fixed).length}`;
  }

  #build() {
    const { problem, preset, figures, agent } = this.#recipe;
    const { options } = this.#frame.state;
    const about = (text) => text && h("p.about", withCode(text));
    const quantities = Object.entries({ ...problem.metrics, ...figures });
    const presets = [{ value: "", label: "None" }, ...names(problem.presets)];
    const score = this.#expression("Maximize", "maximize", options.maximize, "Nothing", (maximize) => ({ maximize }));
    this.#targets = new Targets(this.#frame, this.#recipe);
    this.#drawBreeding();
    refill(
      this.#frame.controls,
      h("datalist", { id: "quantities" }, quantities.map(([value, meaning]) => h("option", { value }, meaning))),
      group(
        "Problem",
        this.#select("Problem", "problem", problems.map(({ name }) => named(name)), forProblem),
        presets.length > 1 && this.#select("Preset", "preset", presets, forPreset),
        about(preset?.description ?? problem.description),
        h("div.pairs", Object.entries(problem.options).map(([name, option]) => this.#option(name, option))),
      ),
      group(
        "Targets",
        this.#targets.element,
        field({ label: "Maximize" }, score),
      ),
      this.#breeding,
      agent &&
        group(
          "Playtest",
          this.#select("Agent", "agent", names(problem.agents), () => ({}), agent),
          about(problem.agents[agent].description),
          this.#number("Episodes", "episodes", options.episodes || "", "The usual", (to) => ({ episodes: to ?? 0 })),
        ),
    );
  }

  #drawBreeding() {
    const { problem, board } = this.#recipe;
    const { state, setOptions } = this.#frame;
    const { algorithm, axes, generations, count, fixed } = state.options;
    const flips = problem.symmetries ?? [];
    const symmetries = choices(SYMMETRIES).filter(({ value }) => !value || flips.includes(value) || flips.length > 1);
    const axis = (label, index) =>
      this.#expression(label, `axes.${index}`, axes[index] ?? "", problem.axes[index], (text) => ({
        axes: problem.axes.map((usual, at) => (at === index ? text : state.options.axes[at]) || usual),
      }));
    const cells = Object.keys(fixed).length;
    const button = (label, onclick) => h("button", { "data-key": "fixed", onclick }, label);
    const paint = button("Paint cells", () => setKeepingWork(this.#frame, { view: "paint", pasted: "" }));
    const clear = button(`Free ${counted(cells, "cell")}`, () => setOptions({ fixed: {} }));
    this.#drawn = this.#breedingKey;
    refill(
      this.#breeding,
      group(
        "Breeding",
        this.#select("Algorithm", "algorithm", choices(ALGORITHMS)),
        algorithm === "map_elites" && field({ label: "Axes" }, axis("Axis across", 0), axis("Axis up", 1)),
        h(
          "div.pairs",
          this.#number("Generations", "generations", generations, 30, (to) => ({ generations: to ?? 30 })),
          this.#number("Levels", "count", count, 1, (to) => ({ count: to ?? 1 })),
        ),
        flips.length > 0 && this.#select("Symmetry", "symmetry", symmetries),
        board && field({ label: "Fixed" }, paint, cells > 0 && clear),
      ),
    );
  }

  /** With `resets`, a choice changes the options that it gives too, and so which controls there are. */
  #select(label, name, offered, resets, value = this.#frame.state.options[name]) {
    const onchange = (to) => {
      setKeepingWork(this.#frame, { ...resets?.(to), [name]: to });
      if (resets) this.#build();
    };
    const known = offered.some((choice) => choice.value === value); // A link may name what this service lacks.
    const row = select({ label, value, choices: known ? offered : [value, ...offered], onchange });
    Object.assign(row.querySelector("select").dataset, { key: name, field: name });
    return row;
  }

  #option(name, { description }) {
    const { state } = this.#frame;
    const usual = this.#recipe.usual(name);
    const value = state.options.problemOptions[name] ?? usual;
    const changes = (to) => {
      const { [name]: _, ...others } = state.options.problemOptions;
      return { problemOptions: to == null ? others : { ...others, [name]: to } };
    };
    const label = titled(name);
    const row =
      typeof usual === "boolean"
        ? toggle({ label, value, onchange: (to) => this.#frame.setOptions(changes(to)) })
        : typeof usual === "number" && this.#number(label, `options.${name}`, value, usual, changes);
    return row && Object.assign(row, { title: description });
  }

  #number(label, name, value, placeholder, changes) {
    const onchange = ({ target }) => this.#frame.setOptions(changes(target.value === "" ? null : target.valueAsNumber));
    return field({ label }, input(label, name, { type: "number", step: "any", value, placeholder, onchange }));
  }

  #expression(label, name, value, placeholder, changes) {
    const onchange = ({ target }) => this.#frame.setOptions(changes(target.value.trim()));
    return input(label, name, { ...EXPRESSION, value, placeholder, onchange });
  }
}

function input(label, name, attributes) {
  return h("input", { ...attributes, "aria-label": label, "data-key": name, "data-field": name });
}
