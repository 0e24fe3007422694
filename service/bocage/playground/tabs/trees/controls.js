// The controls of the wall and of the mesh.

import { clamp, group, keyed, named, select, slider, toggle, watch, whole } from "../kit.js";
import { grabWall, snapped, stepFor, wallFor, wallOf } from "./wall.js";

const BUDGETS = [0, 20_000, 10_000, 5000, 2000, 800];
const LODS = [1, 2, 3, 4];
const METRES = { min: 0.001, max: 100_000 };
const NO_PLANT = { min: [-5, 0, -5], max: [5, 10, 5] };

/** `plantBox()` gives the plant that a new wall is sized for. `onmove()` is called before the tree has caught up. */
export class WallControls {
  #frame;
  #reach;
  #putAway = null;

  constructor(frame, { plantBox, onmove }) {
    this.#frame = frame;
    const onchange = (isOn) => {
      if (!isOn) this.#putAway = this.#wall;
      frame.setOptions({ wall: isOn ? this.#fitting(plantBox() ?? NO_PLANT) : null });
    };
    this.toggle = watch(toggle({ label: "Wall", value: () => this.#wall, onchange }), () => this.#wall, onmove);
    this.sliders = keyed(
      "div",
      () => this.#wall !== null,
      (isUp) => isUp && this.#build(),
    );
  }

  grab(ray) {
    const follow = this.#wall && grabWall(this.#wall, ray);
    if (!follow) return null;
    const { step, max } = this.#reach;
    const farthest = Math.max(max, this.#wall.distance);
    return (later) => this.#set({ distance: clamp(snapped(follow(later), step), step, farthest) }, { merge: true });
  }

  get #wall() {
    return wallOf(this.#frame.options);
  }

  /** The wall comes back where it was, unless the plant is by now of quite another size. */
  #fitting(box) {
    const fresh = wallFor(box);
    return Math.abs(Math.log2(this.#putAway?.length / fresh.length)) < 1 ? this.#putAway : fresh;
  }

  #set(changes, how) {
    this.#frame.setOptions({ wall: { ...this.#wall, ...changes } }, how);
  }

  #build() {
    const wall = this.#wall;
    const step = stepFor(wall);
    const row = (name, label, hint, most) => {
      const binding = { value: () => this.#wall[name], onchange: (value, how) => this.#set({ [name]: value }, how) };
      return slider({ label, hint, min: step, max: snapped(most, step), step, limits: METRES, ...binding });
    };
    this.#reach = { step, max: snapped(Math.max(wall.length, wall.distance), step) };
    const rows = [
      row("distance", "Distance", "Metres from the root. Or drag the wall.", this.#reach.max),
      row("height", "Height", "Metres.", 2 * Math.max(wall.height, wall.length)),
      row("length", "Length", "Metres.", 3 * wall.length),
    ];
    return named(group("Wall", rows), "Wall", "obstacles");
  }
}

export function meshControls({ option }) {
  const budgets = BUDGETS.map((value) => ({ value, label: value ? `At most ${whole(value)}` : "No limit" }));
  return group(
    "Mesh",
    select({
      label: "Triangles",
      name: "max_triangles",
      hint: "A budget for the finest level.",
      choices: budgets,
      ...option("maxTriangles"),
    }),
    select({
      label: "Levels of detail",
      name: "lods",
      hint: "In a mesh that you download.",
      choices: LODS,
      ...option("lods", { refresh: false }),
    }),
  );
}

export function meshFields({ maxTriangles, lods }) {
  return { max_triangles: maxTriangles || undefined, lods: lods > 1 ? lods : undefined };
}
