// Keeps the chunks around a camera: a quadtree, whose squares are smaller and finer where they are nearer.

import { clamp, overlap, postBlob, readGlb } from "../kit.js";

const [FINEST_SIZE, COARSEST] = [256, 3];
/** A square is divided when the eye is nearer than this share of its side. */
const NEAR = 0.5;
const AT_ONCE = 3;
export const SIGHT = 4200;

export class Chunks {
  /** Those to draw. */
  shown = [];
  /** How many of those in view are still to come. */
  missing = 0;
  #loaded = new Map();
  #coming = new Map();
  #request;
  #half;
  #onload;
  #attempt;

  /** `half` is half the map's side. `attempt(task)` runs a task and, if it fails, says why and offers to run it again. */
  constructor(request, half, attempt, onload) {
    [this.#request, this.#half, this.#attempt, this.#onload] = [request, half, attempt, onload];
  }

  follow(camera) {
    const wanted = this.#squaresAround(camera).sort((one, other) => one.distance - other.distance);
    const [keys, loaded, coming] = [new Set(wanted.map(({ key }) => key)), this.#loaded, this.#coming];
    const missing = wanted.filter(({ key, bounds }) => !loaded.has(key) && camera.sees(bounds));
    this.cancel(keys);
    for (const square of missing) if (coming.size < AT_ONCE && !coming.has(square.key)) this.#load(square);
    // One that is no longer wanted stays until those that replace it have come, so that no hole opens.
    for (const [key, old] of loaded) {
      if (!keys.has(key) && !missing.some(({ bounds }) => overlap(bounds, old.bounds))) loaded.delete(key);
    }
    const all = [...loaded.values()];
    this.shown = all.filter((one) => !all.some(({ detail, bounds }) => detail > one.detail && overlap(bounds, one.bounds)));
    this.missing = missing.length;
  }

  /** Cancels every request but those for the `kept` keys. */
  cancel(kept) {
    for (const [key, controller] of this.#coming) {
      if (kept?.has(key)) continue;
      controller.abort();
      this.#coming.delete(key);
    }
  }

  /** The height of the nearest vertex, or undefined where no chunk has come. A chunk's first part is its ground. */
  groundAt([x, , z]) {
    const point = [x, 0, z];
    const chunk = this.shown.find(({ bounds }) => overlap(bounds, { min: point, max: point }));
    if (!chunk) return;
    const [{ positions, moves }] = chunk.parts;
    let [least, height] = [Infinity];
    for (let at = 0; at < positions.length; at += 3) {
      const gap = Math.abs(positions[at] + moves[0] - x) + Math.abs(positions[at + 2] + moves[2] - z);
      if (gap < least) [least, height] = [gap, positions[at + 1]];
    }
    return height;
  }

  #squaresAround({ eye, ground, altitude }) {
    const half = this.#half;
    const within = (i, j, detail) => {
      const size = FINEST_SIZE << detail;
      // Until it has come, its heights are guessed.
      const bounds = { min: [i * size, ground - size / 3, -(j + 1) * size], max: [(i + 1) * size, ground + size / 3, -j * size] };
      const gaps = [0, 2].map((axis) => eye[axis] - clamp(eye[axis], bounds.min[axis], bounds.max[axis]));
      const distance = Math.hypot(altitude, ...gaps);
      if (distance > SIGHT || !overlap(bounds, { min: [-half, 0, -half], max: [half, 0, half] })) return [];
      const square = { key: `${[i, j, detail]}`, chunk: [i, j], size, detail, bounds, distance };
      if (!detail || (detail <= COARSEST && distance > NEAR * size)) return [square];
      return [0, 1, 2, 3].flatMap((corner) => within(2 * i + (corner & 1), 2 * j + (corner >> 1), detail - 1));
    };
    // The four quarters of the widest map, which are 16,384 m a side.
    return [-1, 0].flatMap((i) => [-1, 0].flatMap((j) => within(i, j, 6)));
  }

  /** One that fails keeps its place among those that are coming, so a service that is down is not asked for more. */
  #load(square) {
    const { key, chunk, size, detail, bounds } = square;
    const controller = new AbortController();
    const { signal } = controller;
    const request = { ...this.#request, chunk, chunk_size: size, detail, instancing: true, format: "glb" };
    this.#coming.set(key, controller);
    const load = async () => {
      const { parts } = await readGlb(await postBlob("v1/worlds", request, signal));
      signal.throwIfAborted();
      for (const end of ["min", "max"]) bounds[end][1] = parts[0].box[end][1];
      this.#loaded.set(key, { ...square, parts: parts.map((part) => ({ ...part, bounds, isSlanting: !part.cutoff })) });
      this.#coming.delete(key);
      this.#onload();
    };
    const again = () => load().catch((error) => signal.aborted || Promise.reject(error));
    load().catch(() => signal.aborted || this.#attempt(again));
  }
}
