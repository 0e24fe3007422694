// Keeps the chunks around a camera: a quadtree, whose squares are smaller and finer where they are nearer.

import { postBlob } from "../../frame/api.js";
import { readGlb } from "../../views/glb.js";
import { clamp, overlap } from "../../views/vectors.js";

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
  #bounds;
  #onload;
  #attempt;

  /** `bounds` is the map's box. `attempt(task)` runs a task, and offers to again if it fails. */
  constructor(request, bounds, attempt, onload) {
    [this.#request, this.#bounds, this.#attempt, this.#onload] = [request, bounds, attempt, onload];
  }

  /** `height` is the eye's, over the ground. */
  follow(camera, height) {
    const wanted = this.#squaresAround(camera.eye, height).sort((one, other) => one.distance - other.distance);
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

  /** That of the nearest vertex, or undefined where no chunk has come. */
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

  #squaresAround(eye, height) {
    const within = (i, j, detail) => {
      const size = FINEST_SIZE << detail;
      const [low, high] = [this.#bounds.min[1], this.#bounds.max[1]];
      const bounds = { min: [i * size, low, -(j + 1) * size], max: [(i + 1) * size, high, -j * size] };
      const distance = Math.hypot(height, ...[0, 2].map((axis) => eye[axis] - clamp(eye[axis], bounds.min[axis], bounds.max[axis])));
      if (distance > SIGHT || !overlap(bounds, this.#bounds)) return [];
      if (detail <= COARSEST && (!detail || distance > NEAR * size)) return [{ key: `${[i, j, detail]}`, chunk: [i, j], size, detail, bounds, distance }];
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
    this.#attempt(async () => {
      try {
        const { parts } = await readGlb(await (await postBlob("v1/worlds", request, signal)).arrayBuffer());
        signal.throwIfAborted();
        this.#loaded.set(key, { ...square, parts: parts.map((part) => ({ ...part, bounds, isSlanting: !part.cutoff })) });
        this.#coming.delete(key);
        this.#onload();
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    });
  }
}
