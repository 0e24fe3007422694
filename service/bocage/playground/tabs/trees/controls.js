// The Trees tab's own controls. Options may come from a link, so each is read with care.

import { group, select, slider, toggle } from "../../frame/controls.js";
import { fill, h } from "../../frame/dom.js";
import { whole } from "../../views/readings.js";
import { clamp } from "../../views/vectors.js";
import { grabWall, snapped, stepFor, wallFor } from "./wall.js";

const BUDGETS = [0, 20_000, 10_000, 5000, 2000, 800];
const LODS = [1, 2, 3, 4];

/** A slider from the axiom to the last generation. At its end it sets nothing, and so follows the grammar. */
export class Generations {
  /** For a grammar that never ends, `{usual, last}`. */
  stops = null;
  #frame;
  #last = null;
  #learntFrom = null;

  constructor(frame) {
    this.#frame = frame;
    const value = this.chosen ?? 0;
    const onchange = (number) =>
      frame.setOptions({ generation: number >= this.#last && !this.stops ? null : Math.round(number) });
    this.element = slider({ label: "Generation", value, min: 0, max: value, onchange });
    this.#enable(false);
  }

  get chosen() {
    const { generation } = this.#frame.state.options;
    const asked = Number.isInteger(generation) && generation >= 0 ? generation : null;
    return this.stops ? Math.min(asked ?? this.stops.usual, this.stops.last) : asked;
  }

  /** Finds the last generation. If the request stopped short of it, `grow` is asked for the whole tree, once. */
  async learn({ iterations, ...request }, stats, grow) {
    const tree = JSON.stringify(request);
    if (this.stops) this.#last = this.stops.last;
    else if (iterations == null) this.#last = stats.iterations;
    else if (tree !== this.#learntFrom) this.#last = (await grow(request)).stats.iterations;
    this.#learntFrom = tree;
    this.element.update({ max: Math.max(this.#last, this.chosen ?? 0), value: this.chosen ?? this.#last });
    this.#enable(true);
  }

  #enable(isEnabled) {
    for (const input of this.element.querySelectorAll("input")) input.disabled = !isEnabled;
  }
}

/** `plantBox()` gives the plant that a new wall is sized for. `onmove()` is called before the tree has caught up. */
export class WallControls {
  sliders = h("div");
  #frame;
  #onmove;
  #distance;
  #reach;
  #putAway = null;

  constructor(frame, { plantBox, onmove }) {
    this.#frame = frame;
    this.#onmove = onmove;
    const onchange = (isOn) => {
      if (!isOn) this.#putAway = this.wall;
      this.#set(isOn ? this.#fitting(plantBox() ?? { min: [-5, 0, -5], max: [5, 10, 5] }) : null);
      this.#build();
    };
    this.toggle = toggle({ label: "Wall", value: this.wall, onchange });
    this.#build();
  }

  get wall() {
    const { distance, height, length } = this.#frame.state.options.wall ?? {};
    const isSound = [distance, height, length].every((value) => Number.isFinite(value) && value > 0);
    return isSound ? { distance, height, length } : null;
  }

  grab(ray) {
    const follow = this.wall && grabWall(this.wall, ray);
    if (!follow) return null;
    return (later) => {
      const { step, max } = this.#reach;
      const distance = clamp(snapped(follow(later), step), step, max);
      if (distance === this.wall.distance) return;
      this.#distance.update({ value: distance });
      this.#set({ ...this.wall, distance });
    };
  }

  /** The wall comes back where it was, unless the plant is by now of quite another size. */
  #fitting(box) {
    const fresh = wallFor(box);
    return Math.abs(Math.log2(this.#putAway?.length / fresh.length)) < 1 ? this.#putAway : fresh;
  }

  #set(wall) {
    this.#frame.setOptions({ wall });
    this.#onmove();
  }

  #build() {
    const { wall } = this;
    if (!wall) return fill(this.sliders);
    const step = stepFor(wall);
    const row = (name, label, hint, most) => {
      const onchange = (value) => this.#set({ ...this.wall, [name]: value });
      return slider({ label, hint, value: wall[name], min: step, max: snapped(most, step), step, onchange });
    };
    this.#reach = { step, max: snapped(Math.max(wall.length, wall.distance), step) };
    this.#distance = row("distance", "Distance", "Metres from the root. Or drag the wall.", this.#reach.max);
    const height = row("height", "Height", "Metres.", 2 * Math.max(wall.height, wall.length));
    fill(this.sliders, group("Wall", this.#distance, height, row("length", "Length", "Metres.", 3 * wall.length)));
  }
}

export function meshControls({ state, setOptions }) {
  return group(
    "Mesh",
    select({
      label: "Triangles",
      hint: "A budget for the finest level.",
      value: state.options.maxTriangles,
      choices: BUDGETS.map((value) => ({ value, label: value ? `At most ${whole(value)}` : "No limit" })),
      onchange: (maxTriangles) => setOptions({ maxTriangles }),
    }),
    select({
      label: "Levels of detail",
      hint: "In a mesh that you download.",
      value: state.options.lods,
      choices: LODS,
      onchange: (lods) => setOptions({ lods }, { refresh: false }),
    }),
  );
}

export function meshFields({ maxTriangles, lods }) {
  return { max_triangles: maxTriangles || undefined, lods: lods > 1 ? lods : undefined };
}
