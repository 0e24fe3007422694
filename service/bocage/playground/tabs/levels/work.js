// How the tab's options bear on one another, and which of them are the user's own work.

import { counted, isSame } from "../kit.js";
import { titled } from "./parts.js";
import { problems, Recipe } from "./recipe.js";

const WORK = ["problemOptions", "targets", "axes", "fixed", "pasted", "legend", "start"];
const OF_A_RUN = [
  "problem",
  "preset",
  "problemOptions",
  "targets",
  "maximize",
  "algorithm",
  "axes",
  "symmetry",
  "legend",
  "usesGrammar",
  "start",
];
const sizeOf = (value) => Object.keys(value).length;

/** Like `setOptions`, but work that the changes would wipe stays behind as a draft. */
export function setKeepingWork({ options, setOptions }, changes) {
  const wipes = (name) => name in changes && sizeOf(options[name]) > 0 && !isSame(options[name], changes[name]);
  setOptions(changes, { keep: WORK.some(wipes) });
}

/** The level that was picked, and how far it had gone on, belong to one run. Asking for more levels keeps both. */
export function revise(before, after) {
  const changed = (name) => !isSame(before.options[name], after.options[name]);
  const ofARun = [...OF_A_RUN, ...(new Recipe(after).isPlayed ? ["agent", "episodes"] : [])];
  const isAnotherRun =
    ofARun.some(changed) || ["seed", "source", "params"].some((name) => !isSame(before[name], after[name]));
  return {
    ...((isAnotherRun || changed("fixed")) && { selected: "", stopAt: null }),
    ...((isAnotherRun || after.options.view !== "paint" || changed("stopAt")) && { held: "" }),
  };
}

export function forPreset(preset) {
  return { preset, problemOptions: {}, targets: {} };
}

/** It raises the problem's first axis, since its usual targets alone are met at once. */
export function forProblem(name, { pasted = "" } = {}) {
  const [maximize = ""] = problems.find((problem) => problem.name === name)?.axes ?? [];
  const cleared = { axes: [], symmetry: "", fixed: {}, legend: {}, start: "", agent: "", episodes: 0 };
  return { problem: name, ...forPreset(""), ...cleared, maximize, pasted };
}

/** "Dungeon, locks, route 30..40, 2 painted cells". */
export function summaryOf({ problem, preset, targets, fixed, pasted, examples }) {
  if (examples?.length) return `Learnt from ${examples[0].name}`;
  const ranges = Object.entries(targets).map(
    ([name, range]) => range && `${name} ${range.min ?? ""}..${range.max ?? ""}`,
  );
  const cells = sizeOf(fixed) && counted(sizeOf(fixed), "painted cell");
  return [titled(problem), preset, pasted && "DNA of your own", ...ranges, cells].filter(Boolean).join(", ");
}
