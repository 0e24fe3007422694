// How levels are found: from tiles or from a grammar, and by evolution or by local search.

import { button, counted, field, group, h, keyed, number, select, textBox } from "../kit.js";
import { Recipe, SEARCHES } from "./recipe.js";
import { starterFor } from "./starters.js";
import { EXPRESSION } from "./targets.js";
import { setKeepingWork } from "./work.js";

const ALGORITHMS = { genetic: "Genetic", steady_state: "Steady state", map_elites: "MAP-Elites", ...SEARCHES };
const SYMMETRIES = { "": "None", left_right: "Left and right", top_bottom: "Top and bottom", both: "Both ways" };
const GENOMES = [
  { value: false, label: "The DNA itself" },
  { value: true, label: "A grammar" },
];

export function breedingControls(frame) {
  const recipe = () => new Recipe(frame.state);
  const useGrammar = (usesGrammar) => {
    const source = frame.state.source || starterFor(recipe().problem);
    frame.change(
      { source, options: { ...frame.options, usesGrammar, pasted: "" } },
      { keep: Boolean(frame.options.pasted) },
    );
  };
  const shape = () => [frame.options.algorithm, frame.options.usesGrammar];
  return keyed("div", shape, ([algorithm, usesGrammar]) =>
    group(
      "Breeding",
      select({
        label: "Mutate",
        choices: GENOMES,
        ...frame.option("usesGrammar"),
        onchange: useGrammar,
      }),
      select({ label: "Algorithm", name: "algorithm", choices: ALGORITHMS, ...frame.option("algorithm") }),
      algorithm === "map_elites" && axes(frame, recipe().problem),
      h(
        "div.pairs",
        budget(frame, recipe),
        number({ label: "Levels", name: "count", whole: true, limits: { min: 1 }, ...frame.option("count") }),
      ),
      !usesGrammar && [
        algorithm in SEARCHES && start(frame),
        symmetry(frame, recipe().problem),
        fixedCells(frame, recipe),
      ],
    ),
  );
}

/** It shows where the run is to stop, which Stop and Go on change too. */
function budget(frame, recipe) {
  const [label, name, option, min] = recipe().isSearch
    ? ["Evaluations", "max_evaluations", "evaluations", 1]
    : ["Generations", "generations max_evaluations", "generations", 0];
  const onchange = (to) => frame.setOptions({ [option]: to, stopAt: null });
  return number({ label, name, whole: true, limits: { min }, value: () => recipe().goal, onchange });
}

function axes(frame, problem) {
  const axis = (label, index) => {
    const onchange = (words) =>
      frame.setOptions({
        axes: problem.axes.map((usual, at) => (at === index ? words.trim() : frame.options.axes[at]) || usual),
      });
    return textBox({
      label,
      ...EXPRESSION,
      placeholder: problem.axes[index],
      value: () => frame.options.axes[index] ?? "",
      onchange,
    });
  };
  return field({ label: "Axes", name: "axes" }, axis("Axis across", 0), axis("Axis up", 1));
}

function start(frame) {
  const forget = () => setKeepingWork(frame, { start: "" });
  const words = (isGiven) =>
    isGiven ? ["Your level ", button("Start at random", forget)] : h("span.muted", "Random levels");
  return field(
    { label: "Starts from", name: "search_start" },
    keyed("span", () => Boolean(frame.options.start), words),
  );
}

function symmetry(frame, { symmetries = [] }) {
  const offered = Object.fromEntries(
    Object.entries(SYMMETRIES).filter(([value]) => !value || symmetries.includes(value) || symmetries.length > 1),
  );
  return (
    (symmetries.length > 0 || frame.options.symmetry !== "") &&
    select({ label: "Symmetry", name: "symmetry", choices: offered, ...frame.option("symmetry") })
  );
}

/** Cells beyond a board that has shrunk are kept, and come back when it grows. */
function fixedCells(frame, recipe) {
  const counts = () => {
    const { board } = recipe();
    const places = Object.keys(frame.options.fixed).map((place) => place.split(",").map(Number));
    return board && [places.length, places.filter(([x, y]) => x >= board.width || y >= board.height).length];
  };
  const paint = () => setKeepingWork(frame, { view: "paint", pasted: "" });
  const row = ([cells, outside]) => [
    field(
      { label: "Fixed", name: "fixed" },
      button("Paint cells", paint),
      cells > 0 &&
        h("button", { onclick: () => setKeepingWork(frame, { fixed: {} }) }, `Free ${counted(cells, "cell")}`),
    ),
    outside > 0 &&
      h("p.about.refusal", `Beyond this board, and kept for a larger one: ${counted(outside, "painted cell")}.`),
  ];
  return keyed("div", counts, (found) => found && row(found));
}
