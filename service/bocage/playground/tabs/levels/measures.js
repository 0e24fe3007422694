// A level's metrics, against its targets.

import { counted, fill, h } from "../kit.js";
import { figure } from "./parts.js";

export class Measures {
  element = h("section.card.measures.output", { "aria-label": "Measures", tabindex: 0 });

  draw({ recipe, level }) {
    const meanings = { ...recipe.figures, ...recipe.problem.metrics };
    const missed = level.missed.map(({ target }) => target);
    const row = (name, value, wanted, mark) =>
      h(
        "tr",
        { title: meanings[name] },
        h("th", { scope: "row" }, mark, name),
        h("td.muted", wanted),
        h("td", figure(value)),
      );
    const rows = (met) =>
      level.targets
        .filter(({ target }) => missed.includes(target) !== met)
        .map(({ target, value, min, max }) => {
          const mark = h(
            met ? "i.met" : "i.missed",
            { role: "img", "aria-label": met ? "Met:" : "Missed:" },
            met ? "✓" : "✕",
          );
          return row(target, value, rangeOf(min, max), mark);
        });
    const others = Object.entries(level.metrics).filter(
      ([name]) => !level.targets.some(({ target }) => target === name),
    );
    const unknown = level.missed.filter(({ value }) => value == null).length;
    const verdict = level.feasible
      ? h("h2", "Meets every target")
      : h("h2.refusal", `Misses ${counted(missed.length, "target")}`);
    const fitness = level.feasible ? 1 : Math.min(level.fitness, 0.999); // A near miss is not rounded up to 1.
    fill(
      this.element,
      verdict,
      level.title && h("p", level.title),
      unknown > 0 && h("p.muted", `${counted(unknown, "figure")} could not be measured.`),
      h("p.muted", `Fitness ${figure(fitness)}`, level.score != null && ` · score ${figure(level.score)}`),
      h(
        "table.figures",
        h("tbody", rows(false), rows(true)),
        h(
          "tbody.others",
          others.map(([name, value]) => row(name, value)),
        ),
      ),
    );
  }
}

function rangeOf(min, max) {
  if (min == null) return `≤ ${figure(max)}`;
  if (max == null) return `≥ ${figure(min)}`;
  return min === max ? `= ${figure(min)}` : `${figure(min)} to ${figure(max)}`;
}
