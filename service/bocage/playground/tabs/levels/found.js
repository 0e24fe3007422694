// The levels to choose from: a strip of the best, and the MAP-Elites grid.

import { h, refill } from "../kit.js";
import { ARROWS, figure } from "./parts.js";
import { setKeepingWork } from "./work.js";

export class Found {
  strip = h("div.found.output", { role: "group", "aria-label": "Levels found" });
  map = h("section.card.archive", { "aria-label": "MAP-Elites" });
  #frame;
  #answers;

  constructor(frame, answers) {
    this.#frame = frame;
    this.#answers = answers;
  }

  async draw(scene, signal) {
    const { recipe, answer } = scene;
    const levels = answer?.levels ?? [];
    const pictures = await Promise.all(levels.map(({ dna }) => this.#answers.picture(recipe.render(dna), signal)));
    const buttons = levels.map((level, index) => {
      const label = `Level ${index + 1}${level.feasible ? "" : ", which misses a target"}`;
      const picture = h("img", { src: pictures[index].url, alt: "" });
      return this.#button(level, scene, { "data-key": `level ${index}`, "aria-label": label }, picture);
    });
    refill(this.strip, buttons);
    refill(this.map, answer?.archive ? this.#grid(answer.archive, scene) : this.#invitation());
  }

  #button({ dna, feasible }, scene, attributes, picture) {
    const onclick = () => scene.isPresent() && this.#frame.setOptions({ selected: dna });
    return h(
      feasible ? "button" : "button.short",
      { ...attributes, "aria-pressed": dna === scene.dna, onclick },
      picture,
    );
  }

  #invitation() {
    const onclick = () => setKeepingWork(this.#frame, { algorithm: "map_elites", pasted: "" });
    const about = "It keeps the best level for each mix of two metrics, to show the range of what can be bred.";
    return [
      h("header", h("h3", "MAP-Elites")),
      h("div.aside", h("p", about), h("button", { onclick }, "Map the range")),
    ];
  }

  /** The grid is one stop for Tab, and the arrows move within it. A deeper colour is a better level. */
  #grid({ axes: [across, up], elites }, scene) {
    const merit = (level) => (level.feasible ? (level.score ?? 0) : level.fitness);
    const current = elites.find(({ dna }) => dna === scene.dna) ?? elites[0];
    const cells = elites.map((elite) => {
      const peers = elites.filter(({ feasible }) => feasible === elite.feasible).map(merit);
      const [low, high] = [Math.min(...peers), Math.max(...peers)];
      const share = high > low ? (merit(elite) - low) / (high - low) : 0.7;
      const place = [across, up].map((axis, at) => placeOn(axis, elite.cell[at], elite));
      const title = `${place.join(", ")}: ${elite.feasible ? "meets every target" : `fitness ${figure(elite.fitness)}`}`;
      const style = { "grid-area": `${up.bins - elite.cell[1]} / ${elite.cell[0] + 1}`, "--share": share };
      return this.#button(elite, scene, {
        title,
        style,
        "data-key": `cell ${elite.cell}`,
        tabindex: elite === current ? 0 : -1,
      });
    });
    const onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const next = cells[elites.indexOf(nextElite(elites, elites[cells.indexOf(event.target)], ARROWS[event.key]))];
      next?.focus();
      next?.click();
    };
    const axis = (side, { metric, min, max }) =>
      h(`p.axis.${side}`, h("span", figure(min)), h("b", metric), h("span", figure(max)));
    const style = { "--columns": across.bins, "--rows": up.bins };
    const grid = h("div.cells", { style, onkeydown, role: "group", "aria-label": "Elites" }, cells);
    return [
      h("header", h("h3", "MAP-Elites"), h("ul.keys", h("li.tone-0", "on target"), h("li.short", "short"))),
      h("div.grown.niches.output", axis("up", up), grid, axis("across", across)),
    ];
  }
}

/** An expression's value is not among the metrics, so the middle of its bin stands for it. */
function placeOn({ metric, min, max, bins }, bin, { metrics }) {
  return `${metric} ${figure(metrics[metric] ?? min + ((bin + 0.5) * (max - min)) / bins)}`;
}

/** The nearest in the arrow's direction. The second axis runs up the screen. */
function nextElite(elites, { cell: [x, y] }, [right, down]) {
  const ahead = ({ cell }) => (cell[0] - x) * right - (cell[1] - y) * down;
  const aside = ({ cell }) => Math.abs((cell[0] - x) * down + (cell[1] - y) * right);
  const distance = (elite) => ahead(elite) + 3 * aside(elite);
  return elites.filter((elite) => ahead(elite) > 0).sort((one, other) => distance(one) - distance(other))[0];
}
