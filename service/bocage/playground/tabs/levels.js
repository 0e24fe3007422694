// The Levels tab: say what a level must be, watch it being bred, and look into what is found.

import { fill, h, postJson, postPicture, textOf, watch } from "./kit.js";
import { Answers } from "./levels/answers.js";
import { Controls } from "./levels/controls.js";
import { downloadOf, FORMATS } from "./levels/downloads.js";
import { Easel } from "./levels/easel.js";
import { Found } from "./levels/found.js";
import { addExamples, isExample, Learning, learningControls, overpainted, takeExamples } from "./levels/learning.js";
import { Measures } from "./levels/measures.js";
import { titled } from "./levels/parts.js";
import { Playtest } from "./levels/playtest.js";
import { Progress } from "./levels/progress.js";
import { betterProblemFor, EVOLVE, loadProblems, Recipe } from "./levels/recipe.js";
import { Run } from "./levels/run.js";
import { forProblem, revise, setKeepingWork, summaryOf } from "./levels/work.js";

const CHECKPOINT_MILLISECONDS = 2000;
const RULE = /^\s*\p{L}.*\s(->|→|::=)\s/mu;
const isLearning = ({ options }) => options.examples.length > 0;

export default {
  route: EVOLVE,
  help: "Click a small picture, or a cell of the grid, to look into that level. Levels can be dropped here.",
  options: {
    problem: "dungeon",
    preset: "locks",
    problemOptions: {}, // Laid over the preset's, as `targets` are.
    targets: {},
    maximize: "route",
    algorithm: "map_elites",
    axes: [],
    generations: 30,
    evaluations: 5000, // Of a local search.
    start: "", // The DNA that a local search starts from.
    usesGrammar: false,
    legend: {},
    count: 4,
    symmetry: "",
    fixed: {}, // A letter for each "x,y", counted from 0 at the top left.
    agent: "", // One that suits the level.
    episodes: 0, // The agent's own number.
    view: "solution",
    stopAt: null, // What Stop or Go on has put in the place of `generations` or `evaluations`.
    selected: "", // The DNA of a level that was found. Without one, the best is shown.
    pasted: "", // DNA of the user's own. While there is some, nothing is bred.
    level: 1, // Which of its levels, where it has several.
    held: "", // The DNA that cells are being painted over. While there is some, nothing is bred.
    examples: [], // While there are some, levels are learnt from them, and nothing is bred.
    learning: {}, // The fields of `generate`.
    painted: {}, // On a learnt level, as `fixed` is.
    filled: {}, // What was painted when the level was last filled in.
  },
  optionsFor: ({ source }) => source && { usesGrammar: true, preset: "", maximize: "" },
  hasGrammar: ({ options }) => options.usesGrammar && !options.pasted && !options.examples.length,
  takesSeveral: true,
  lists: ({ problem }) => problem,
  revise,
  formats: FORMATS,
  summary: summaryOf,
  mount: (frame) => new Levels(frame),
};

class Levels {
  #frame;
  #answers;
  #controls;
  #panels;
  #learning;
  #run = null;
  /** What is in view: `{recipe, run, answer, level, dna, settled}`. Pasted DNA has no run. */
  #scene = null;

  constructor(frame) {
    const answers = (this.#answers = new Answers(frame.signal));
    this.#frame = frame;
    this.#controls = new Controls(frame, () => learningControls(frame, () => this.#learnFromLevel()));
    this.#learning = new Learning(frame, answers);
    const [easel, found, progress] = [Easel, Found, Progress].map((Panel) => new Panel(frame, answers));
    const { measures, playtest } = (this.#panels = {
      easel,
      found,
      progress,
      measures: new Measures(),
      playtest: new Playtest(answers),
    });
    const level = h("section.card.level", { "aria-label": "The level" }, easel.element, found.strip);
    const bred = h("div.levels", level, measures.element, progress.element, found.map, playtest.element);
    const learnt = this.#learning.element;
    fill(frame.stage, bred);
    watch(
      bred,
      () => isLearning(frame.state),
      (isOn) => ((bred.hidden = isOn) ? bred.after(learnt) : learnt.remove()),
    );
  }

  async fields(state) {
    await loadProblems();
    this.#frame.update();
    return isLearning(state) ? {} : new Recipe(state).breeding;
  }

  offers(format) {
    if (isLearning(this.#frame.state)) return this.#learning.offers(format);
    return format !== "ldtk" && (this.#scene?.recipe.offers(format) ?? true);
  }

  call(input) {
    if (isLearning(input.state)) return this.#learning.call(input);
    return downloadOf(this.#scene, input.request, this.#frame.options.view);
  }

  async libraryPreview({ problem, ...request }, signal) {
    const {
      quests: [{ text }],
    } = await postJson("v1/quests", request, signal);
    return postPicture("v1/levels/render", { problem, dna: text }, "svg", signal);
  }

  /** A file is a grammar, or a level, which may be of another problem. Maps, pictures and several files are examples. */
  async takeFile(file, ...more) {
    if (more.length || isExample(file) || isLearning(this.#frame.state))
      return takeExamples(this.#frame, [file, ...more]);
    const [frame, text] = [this.#frame, await textOf(file)];
    if (RULE.test(text)) {
      return frame.change(
        { source: text, options: { ...frame.options, usesGrammar: true, pasted: "" } },
        { keep: true },
      );
    }
    const given = new Recipe(frame.state).problem;
    const name = /\.(sok|xsb|slc)$/i.test(file.name) ? "sokoban" : (betterProblemFor(text, given) ?? given).name;
    setKeepingWork(frame, { ...(name !== given.name && forProblem(name)), pasted: text, level: 1, view: "dna" });
  }

  /** Brings the run as far as it should be, and draws. What is already done is not done again. */
  async show(input, signal) {
    if (isLearning(input.state)) return this.#learning.show(input, signal);
    const { easel, progress } = this.#panels;
    const recipe = new Recipe(input.state);
    const isPresent = input.state === this.#frame.state;
    try {
      if (recipe.pasted) await this.#examine(input, recipe, signal);
      else if (input.state.options.held) await this.#hold(input, recipe, signal);
      else await this.#breed(input, recipe, signal);
      if (isPresent) this.#controls.isPastedRefused = false;
    } catch (error) {
      signal.throwIfAborted();
      progress.rest();
      if (isPresent) this.#controls.isPastedRefused = Boolean(recipe.pasted) && !error.isTransient;
      if (error.status !== 422) throw error;
      await easel.prepare(signal);
      throw await this.#withWaysOut(error, input, recipe, signal);
    }
  }

  /** The level in view, with what is painted on it, becomes an example. */
  #learnFromLevel() {
    const frame = this.#frame;
    const { fixed, painted, learning, problem } = frame.options;
    const [rows, cells, kind] = isLearning(frame.state)
      ? [this.#learning.rows, painted, learning.problem]
      : [this.#scene?.dna.split("\n"), fixed, problem];
    if (rows) addExamples(frame, [{ name: "A painted level", text: overpainted(rows, cells) }], kind);
  }

  /** Only a refusal lists the levels of a text that has several. */
  async #examine(input, recipe, signal) {
    const { easel, progress } = this.#panels;
    const { pasted: text } = recipe;
    const evaluate = () => {
      const level =
        easel.collection?.text === text
          ? Math.min(input.state.options.level, easel.collection.levels.length)
          : undefined;
      return this.#answers.json(recipe.evaluate(text, { level }), signal);
    };
    const level = await evaluate().catch((error) => {
      if (!error.problem?.levels) throw error;
      easel.collection = { text, levels: error.problem.levels };
      return evaluate();
    });
    progress.follow(null);
    await this.#draw(input, { recipe, level }, signal);
  }

  async #hold({ state, held }, recipe, signal) {
    if (this.#scene?.dna !== state.options.held) {
      await this.#draw(
        null,
        { recipe, level: await this.#answers.json(recipe.evaluate(state.options.held), signal) },
        signal,
      );
    }
    this.#panels.progress.rest();
    held("Paint as much as you like. This level is from before.", {
      title: "Breed around the cells",
      apply: () => this.#frame.setOptions({ held: "" }),
    });
  }

  /** The run is kept with the draft as it goes, so that neither a reload nor Undo has to breed it again. */
  async #breed(input, recipe, signal) {
    const [{ request }, { goal }, { progress }] = [input, recipe, this.#panels];
    const key = JSON.stringify([request, goal]);
    if (!this.#run?.isOf(request) || this.#run.reached !== goal) {
      const checkpoint = await this.#frame.recall(key);
      signal.throwIfAborted();
      if (checkpoint || !this.#run?.isOf(request) || this.#run.reached > goal) this.#run = new Run(request, checkpoint);
    }
    const run = this.#run;
    const draw = async (settled) =>
      this.#draw(input, { recipe, run, settled, level: await this.#levelOf(input, recipe, run, signal) }, signal);
    for (let keptAt = Date.now(); !run.isAt(goal);) {
      progress.start(run, goal);
      await run.advance(goal, () => progress.follow(run), signal);
      if (run.isAt(goal)) break;
      await draw(false);
      if (Date.now() - keptAt < CHECKPOINT_MILLISECONDS) continue;
      await this.#frame.remember(key, run.checkpoint);
      keptAt = Date.now();
    }
    progress.rest();
    progress.follow(run);
    await Promise.all([this.#frame.remember(key, run.checkpoint), draw(true)]);
  }

  /** The level that was picked or else the best. A draft of 0.2.0 may have a pick from another problem. */
  async #levelOf({ state: { options } }, recipe, run, signal) {
    const evaluate = (dna) => this.#answers.json(recipe.evaluate(dna), signal);
    if (!options.selected) return evaluate(run.answer.best.dna);
    return evaluate(options.selected).catch((error) =>
      error.status === 422 ? evaluate(run.answer.best.dna) : Promise.reject(error),
    );
  }

  /** Until the run has `settled`, the agents are spared levels that will soon be outdone. */
  async #draw(input, { recipe, run, level, settled = true }, signal) {
    const { easel, found, measures, playtest } = this.#panels;
    const isPresent = () =>
      run === this.#run && !this.#frame.options.held && recipe.isLike(new Recipe(this.#frame.state));
    const scene = { recipe, run, answer: run?.answer, level, dna: level.dna, settled, isPresent };
    const [finish] = await Promise.all([easel.draw(scene, signal), found.draw(scene, signal)]);
    this.#scene = scene;
    this.#controls.learn(scene);
    measures.draw(scene);
    this.#frame.update();
    if (!recipe.pasted || recipe.pasted === this.#frame.options.pasted) easel.editor.setDiagnostics([]);
    input?.warn((run?.answer ?? level).warnings?.filter(({ code }) => settled && code !== "few-evaluations") ?? []);
    await Promise.all([finish(), playtest.draw(scene, signal)]);
  }

  /** Text that one problem refuses may be meant for another. */
  async #withWaysOut(error, { request }, recipe, signal) {
    const { pasted, start, problem } = recipe;
    if (start && !pasted)
      error.errors = error.errors.map((one) => (one.field === "dna" ? { ...one, field: "search_start" } : one));
    const sample = async () =>
      (await postJson("v1/quests", { grammar: request.grammar, params: request.params }, signal)).quests[0].text;
    const text = error.blames("dna") ? pasted : error.blames("grammar") && (await sample().catch(() => ""));
    const better = text && betterProblemFor(text, problem);
    if (better)
      error.actions.push({
        title: `Read it as ${titled(better.name)}`,
        apply: () => setKeepingWork(this.#frame, forProblem(better.name, { pasted })),
      });
    return error;
  }
}
