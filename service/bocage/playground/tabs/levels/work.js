// The options that are the user's own work, which no choice may wipe.

import { counted } from "../../frame/dom.js";
import { titled } from "./parts.js";

const WORK = ["problemOptions", "targets", "axes", "fixed", "pasted"];
const sizeOf = (value) => Object.keys(value).length;

/** Like `setOptions`, but work that the changes would wipe stays behind as a draft. */
export function setKeepingWork({ state, keepDraft, setOptions }, changes) {
  if (WORK.some((name) => name in changes && sizeOf(state.options[name]) > 0)) keepDraft();
  setOptions(changes);
}

/** "Dungeon, locks, route 30..40, 2 painted cells". */
export function summaryOf({ problem, preset, targets, fixed, pasted }) {
  const ranges = Object.entries(targets).map(([name, range]) => range && `${name} ${range.min ?? ""}..${range.max ?? ""}`);
  const cells = sizeOf(fixed) && counted(sizeOf(fixed), "painted cell");
  return [titled(problem), preset, pasted && "DNA of your own", ...ranges, cells].filter(Boolean).join(", ");
}
