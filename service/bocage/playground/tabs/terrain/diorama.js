// Sets a terrain's mesh on a block of earth, and traces its triangles.

import { sizeOf } from "../kit.js";

const EARTH = [0.23, 0.16, 0.11];
const DEPTH = 0.035;

/** Four sides, from the mesh's rim down to a little below its lowest point. With a `level`, they go from that down to the rim. */
export function plinthUnder({ positions, box }, level) {
  const [width, , depth] = sizeOf(box);
  const floor = box.min[1] - DEPTH * Math.max(width, depth);
  const [corners, normals, indices] = [[], [], []];
  for (const [axis, along, end, sign] of [[0, 2, "min", -1], [0, 2, "max", 1], [2, 0, "min", -1], [2, 0, "max", 1]]) {
    const rim = [];
    for (let at = 0; at < positions.length; at += 3) {
      if (positions[at + axis] === Math.fround(box[end][axis])) rim.push(positions.subarray(at, at + 3));
    }
    const leftToRight = axis === 2 ? sign : -sign;
    rim.sort((a, b) => (a[along] - b[along]) * leftToRight);
    const normal = axis === 0 ? [sign, 0, 0] : [0, 0, sign];
    rim.forEach(([x, y, z], number) => {
      const top = corners.length / 3;
      const [high, low] = level === undefined ? [y, floor] : [Math.max(y, level), y];
      corners.push(x, high, z, x, low, z);
      normals.push(...normal, ...normal);
      if (number) indices.push(top - 2, top - 1, top + 1, top - 2, top + 1, top);
    });
  }
  return {
    box: { min: [box.min[0], floor, box.min[2]], max: box.max },
    positions: Float32Array.from(corners),
    normals: Float32Array.from(normals),
    indices: Uint32Array.from(indices),
    colour: EARTH,
  };
}

/** Two triangles go opposite ways along the edge that they share, so the rising way names it once. */
export function wiresOf({ positions, indices }) {
  const ends = new Uint32Array(indices.length * 2);
  let count = 0;
  for (let at = 0; at < indices.length; at++) {
    const [from, to] = [indices[at], indices[at % 3 === 2 ? at - 2 : at + 1]];
    if (from > to) continue;
    ends[count++] = from;
    ends[count++] = to;
  }
  return { positions, indices: ends.subarray(0, count) };
}
