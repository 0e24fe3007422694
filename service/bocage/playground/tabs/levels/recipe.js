// What the tab's options mean, as calls to the API.

import { getJson } from "../../frame/api.js";

export const EVOLVE = "v1/levels/evolve";
export let problems = null;

const UNKNOWN = { options: {}, tiles: {}, metrics: {}, targets: {}, presets: {}, axes: [], agents: {} };
const MOST_CELLS = 1e6; // The service refuses a larger level, and says why.
const PLAYTEST_SEED = 0; // That with which targets are played, so that the figures agree.

/** Before any recipe is made. `custom` is left out, since only a program can score it. */
export async function loadProblems(signal) {
  problems ??= (await getJson("v1/levels/problems", signal)).problems.filter(({ name }) => name !== "custom");
}

export class Recipe {
  #options;

  constructor(options) {
    this.#options = options;
    this.problem = problems.find(({ name }) => name === options.problem) ?? { ...UNKNOWN, name: options.problem };
    this.preset = this.problem.presets[options.preset];
    this.pasted = options.pasted;
    this.agent = options.agent in this.problem.agents ? options.agent : Object.keys(this.problem.agents)[0];
    this.figures = this.problem.agents[this.agent]?.figures ?? {};
    this.tiled = Object.keys(this.problem.tiles).length > 0;
  }

  isLike(other) {
    return JSON.stringify(this.#goals) === JSON.stringify(other.#goals);
  }

  withPlayer(agent, episodes) {
    return new Recipe({ ...this.#options, agent, episodes });
  }

  /** The value that one of the problem's options has unless the user sets it. */
  usual(name) {
    return this.preset?.options?.[name] ?? this.problem.options[name]?.default;
  }

  /** The cells that can be fixed, or null where the DNA has none. A course's cells are its slices. */
  get board() {
    const size = (name) => this.#options.problemOptions[name] ?? this.usual(name);
    const { name, tiles, options } = this.problem;
    if (name === "queens") return { width: size("n"), height: size("n"), tiles: { Q: "queen" }, queens: true };
    if (!this.tiled) return null;
    if (options.length) return { width: size("length"), height: 1, tiles, sliced: true };
    return { width: size("width"), height: size("height"), tiles };
  }

  get breeding() {
    const { algorithm, axes, generations, count, symmetry } = this.#options;
    const mapping = algorithm === "map_elites" && { stop_early: false, axes: axes.length ? axes : undefined };
    return { ...this.#goals, algorithm, generations, count, symmetry: symmetry || undefined, ...mapping, ...this.#template };
  }

  offers(format) {
    if (["tmj", "tmx", "tileset"].includes(format)) return Boolean(this.board);
    if (["playtest", "heatmap", "replay"].includes(format)) return Boolean(this.agent);
    return format !== "solution" || this.problem.solver;
  }

  evaluate(dna) {
    return { route: "v1/levels/evaluate", json: { ...this.#goals, dna } };
  }

  render(dna, fields) {
    return { route: "v1/levels/render", json: { ...this.#setup, dna, format: "svg", ...fields } };
  }

  solve(dna) {
    return { route: "v1/levels/solve", json: { ...this.#setup, dna } };
  }

  playtest(dna, fields) {
    return { route: "v1/levels/playtest", json: { ...this.#setup, dna, ...this.#player, ...fields } };
  }

  /** Pasted DNA has a size of its own. A track's `width` and `height` are not its DNA's. */
  get #setup() {
    const { problem, preset, problemOptions } = this.#options;
    const sizes = this.pasted ? ["length", "n", "piles", "points", ...(this.tiled ? ["width", "height"] : [])] : [];
    const options = Object.fromEntries(Object.entries(problemOptions).filter(([name]) => !sizes.includes(name)));
    return { problem, preset: preset || undefined, options };
  }

  /** The agent is named only where it judges, so that choosing another to watch breeds nothing afresh. */
  get #goals() {
    const { targets, maximize } = this.#options;
    const words = [...Object.keys(targets), maximize].join(" ").split(/\W+/);
    const played = Object.values(this.problem.agents).some(({ figures }) => words.some((word) => word in figures));
    return { ...this.#setup, targets, maximize: maximize || undefined, playtest: played ? this.#player : undefined };
  }

  get #player() {
    return { agent: this.agent, episodes: this.#options.episodes || undefined, seed: PLAYTEST_SEED };
  }

  get #template() {
    const { board } = this;
    const { fixed } = this.#options;
    if (!board || !Object.keys(fixed).length || !(board.width * board.height <= MOST_CELLS)) return null;
    const free = "?" in board.tiles ? "~" : "?";
    const rows = Array.from({ length: board.height }, (_, y) =>
      Array.from({ length: board.width }, (_, x) => fixed[`${x},${y}`] ?? free),
    );
    if (board.queens) return { fixed: rows.map((row) => row.indexOf("Q") + 1 || free).join(" ") };
    return { fixed: rows.map((row) => row.join("")).join("\n"), free };
  }
}
