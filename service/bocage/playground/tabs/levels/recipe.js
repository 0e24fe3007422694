// What a state of the Levels tab means, as calls to the API.

import { getJson } from "../kit.js";

export const EVOLVE = "v1/levels/evolve";
export const SEARCH = "v1/levels/search";
export const SEARCHES = { hill_climb: "Hill climbing", anneal: "Annealing", gradient: "Gradient, for real genes" };
export let problems = [];

const UNKNOWN = { options: {}, tiles: {}, metrics: {}, targets: {}, presets: {}, axes: [], agents: {} };
const MOST_CELLS = 65_536; // The service refuses a larger level, and says why.
const PLAYTEST_SEED = 0; // That with which targets are played, so that the figures agree.
const FREE_MARKS = [..."?~^`¤§"];

/** Until then, every problem is unknown. `custom` is left out, since only a program can score it. */
export async function loadProblems() {
  if (!problems.length)
    problems = (await getJson("v1/levels/problems")).problems.filter(({ name }) => name !== "custom");
}

/** The problem with the most of a text's characters among its tiles, if that is not the given one. */
export function betterProblemFor(text, given) {
  const letters = [...text.replace(/^\s*(;|\w+:).*|\s+$/gm, "").replaceAll("\n", "")]; // Without a collection's remarks.
  const known = ({ tiles }) => letters.filter((letter) => letter in tiles).length;
  const best = problems.reduce((one, other) => (known(other) > known(one) ? other : one), given);
  return best !== given && known(best) > 0.8 * letters.length ? best : null;
}

export class Recipe {
  #options;

  constructor({ options }) {
    this.#options = options;
    this.problem = problems.find(({ name }) => name === options.problem) ?? { ...UNKNOWN, name: options.problem };
    this.preset = this.problem.presets[options.preset];
    this.pasted = options.pasted;
    this.agent = options.agent in this.problem.agents ? options.agent : Object.keys(this.problem.agents)[0];
    this.figures = this.problem.agents[this.agent]?.figures ?? {};
    this.tiled = Object.keys(this.problem.tiles).length > 0;
    this.isSearch = options.algorithm in SEARCHES;
    /** The level that a search starts from. */
    this.start = this.isSearch && !options.usesGrammar ? options.start : "";
    /** Where the run is to stop: at a generation or, for a search, at a number of evaluations. */
    this.goal = Number.isInteger(options.stopAt)
      ? options.stopAt
      : this.isSearch
        ? options.evaluations
        : options.generations;
  }

  isLike(other) {
    return JSON.stringify(this.#goals) === JSON.stringify(other.#goals);
  }

  /** The value that one of the problem's options has unless the user sets it. */
  usual(name) {
    return this.preset?.options?.[name] ?? this.problem.options[name]?.default;
  }

  /** The options that the DNA decides, where that is given or is a grammar's. A track's `width` is not its DNA's. */
  get givenSizes() {
    const isGiven = this.pasted || this.start || this.#options.usesGrammar;
    return isGiven ? ["length", "n", "piles", "points", ...(this.tiled ? ["width", "height"] : [])] : [];
  }

  /** Whether an agent's figure is among the targets or the score. */
  get isPlayed() {
    const words = [...Object.keys(this.#options.targets), this.#options.maximize].join(" ").split(/\W+/);
    return Object.values(this.problem.agents).some(({ figures }) => words.some((word) => word in figures));
  }

  /** Unless one is chosen, or judges, the service picks an agent that suits the level. */
  get namedAgent() {
    return this.#options.agent === this.agent || this.isPlayed ? this.agent : undefined;
  }

  /** The cells that can be fixed, or null where the DNA has none. A course's cells are its slices. */
  get board() {
    const { name, tiles, options } = this.problem;
    if (this.#options.usesGrammar || !(this.tiled || name === "queens")) return null;
    const rows = this.start ? this.rowsOf(this.start) : null;
    const size = (option, given) => given ?? this.#options.problemOptions[option] ?? this.usual(option);
    const board =
      name === "queens"
        ? { width: size("n", rows?.length), height: size("n", rows?.length), tiles: { Q: "queen" }, queens: true }
        : options.length
          ? { width: size("length", rows?.[0].length), height: 1, tiles, sliced: true }
          : { width: size("width", rows?.[0].length), height: size("height", rows?.length), tiles };
    const isSound = [board.width, board.height].every((side) => Number.isInteger(side) && side > 0);
    return isSound && board.width * board.height <= MOST_CELLS ? board : null;
  }

  /** A level's rows, in the problem's own letters. */
  rowsOf(dna) {
    if (this.problem.name === "queens") return dna.split(" ").map((column) => `${".".repeat(column - 1)}Q`);
    const { tiles } = this.problem;
    const own = (letter) => Object.keys(tiles).find((one) => tiles[one] === this.#options.legend[letter]) ?? letter;
    return dna.split("\n").map((row) => [...row].map(own).join(""));
  }

  /** A run's request, but for the seed and the grammar, which the frame adds, and for its budget. */
  get breeding() {
    const { algorithm, axes, count, symmetry, usesGrammar } = this.#options;
    const mapping = algorithm === "map_elites" && { stop_early: false, axes: axes.length ? axes : undefined };
    const constraints = !usesGrammar && {
      symmetry: symmetry || undefined,
      dna: this.start || undefined,
      ...this.#template,
    };
    return { ...this.#goals, algorithm, count, ...mapping, ...constraints };
  }

  offers(format) {
    if (["tmj", "tmx", "tileset"].includes(format)) return this.tiled || this.problem.name === "queens";
    if (["playtest", "heatmap", "replay"].includes(format)) return Boolean(this.agent);
    return format !== "solution" || this.problem.solver;
  }

  evaluate(dna, fields) {
    return { route: "v1/levels/evaluate", json: { ...this.#goals, dna, ...fields } };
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

  get #setup() {
    const { problem, preset, problemOptions, legend } = this.#options;
    const options = Object.fromEntries(
      Object.entries(problemOptions).filter(([name]) => !this.givenSizes.includes(name)),
    );
    return { problem, preset: preset || undefined, options, legend: Object.keys(legend).length ? legend : undefined };
  }

  /** The agent is named only where it judges, so that choosing another to watch breeds nothing afresh. */
  get #goals() {
    const { targets, maximize } = this.#options;
    return {
      ...this.#setup,
      targets,
      maximize: maximize || undefined,
      playtest: this.isPlayed ? this.#player : undefined,
    };
  }

  get #player() {
    return { agent: this.namedAgent, episodes: this.#options.episodes || undefined, seed: PLAYTEST_SEED };
  }

  /** Painted cells keep the problem's own letters, so they outlast a change of the legend. */
  get #template() {
    const { board } = this;
    const { fixed, legend } = this.#options;
    if (!board || !Object.keys(fixed).length) return null;
    const free = FREE_MARKS.find((mark) => !(mark in board.tiles || mark in legend));
    const spelled = (own) => Object.keys(legend).find((letter) => legend[letter] === board.tiles[own]) ?? own;
    const rows = Array.from({ length: board.height }, (_, y) =>
      Array.from({ length: board.width }, (_, x) => (`${x},${y}` in fixed ? spelled(fixed[`${x},${y}`]) : free)),
    );
    if (board.queens) return { fixed: rows.map((row) => row.indexOf("Q") + 1 || free).join(" ") };
    return { fixed: rows.map((row) => row.join("")).join("\n"), free };
  }
}
