// The wall that a tree grows around: `{distance, height, length}` in metres, across the x axis, east of the root.

import { add, dot, entryOf, h, roundBelow, scale, sizeOf, subtract } from "../kit.js";

const THICKNESS = 1 / 40;
const COURSES = 8;
const TILES = 3;
const FACE = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

let stones;

/** Options may come from a link, so it is read with care. */
export function wallOf(options) {
  const { distance, height, length } = options.wall ?? {};
  const isSound = [distance, height, length].every((value) => Number.isFinite(value) && value > 0);
  return isSound ? { distance, height, length } : null;
}

/** A wall that stands well within the crown of a plant with this box. */
export function wallFor(box) {
  const [width, height, depth] = sizeOf(box);
  const extent = Math.max(width, height, depth);
  const tidy = (value) => snapped(value, stepFor({ length: extent }));
  return {
    distance: tidy(Math.max(box.max[0] * 0.35, extent / 20)),
    height: tidy(Math.max(box.max[1] * 0.7, extent / 4)),
    length: tidy(Math.max(depth * 0.6, extent * 0.5)),
  };
}

export const stepFor = ({ length }) => roundBelow(length / 100);
export const snapped = (value, step) => Number((Math.round(value / step) * step).toPrecision(6));

export function boxOf({ distance, height, length }) {
  const back = Number((distance + length * THICKNESS).toPrecision(4));
  return { min: [distance, 0, -length / 2], max: [back, height, length / 2] };
}

/** If the ray meets the wall: a function from a later ray to the distance at which the wall follows it. */
export function grabWall(wall, ray) {
  const grip = entryOf(ray, boxOf(wall));
  if (!grip) return null;
  return ({ origin, direction }) => {
    // The point of the line through the grip, along x, that is nearest the ray.
    const offset = subtract(origin, grip);
    const across = Math.max(1 - direction[0] ** 2, 0.05);
    return wall.distance + (offset[0] - direction[0] * dot(offset, direction)) / across;
  };
}

export function wallPart(wall) {
  const box = boxOf(wall);
  const size = sizeOf(box);
  const [positions, normals, uvs, indices] = [[], [], [], []];
  for (const [axis, across, up] of [
    [0, 2, 1],
    [1, 0, 2],
    [2, 0, 1],
  ]) {
    for (const side of [0, 1]) {
      const first = positions.length / 3;
      for (const [u, v] of FACE) {
        const shares = Object.assign([], { [axis]: side, [across]: u, [up]: v });
        positions.push(
          ...add(
            box.min,
            shares.map((share, each) => share * size[each]),
          ),
        );
        normals.push(...[0, 1, 2].map((each) => (each === axis ? 2 * side - 1 : 0)));
        uvs.push(...scale([u * size[across], v * size[up]], TILES / wall.length));
      }
      const isAnticlockwise = (axis === 2) === Boolean(side);
      indices.push(...(isAnticlockwise ? [0, 1, 2, 0, 2, 3] : [0, 2, 1, 0, 3, 2]).map((corner) => first + corner));
    }
  }
  return {
    box,
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    uvs: Float32Array.from(uvs),
    indices: Uint16Array.from(indices),
    colour: [1, 1, 1],
    image: (stones ??= paintStones()),
    repeats: true,
    isSlanting: true,
  };
}

function paintStones() {
  const side = 256;
  const canvas = h("canvas", { width: side, height: side });
  const pen = canvas.getContext("2d");
  const [high, long] = [side / COURSES, (2 * side) / COURSES];
  pen.fillStyle = "#8f826d";
  pen.fillRect(0, 0, side, side);
  for (let course = 0; course < COURSES; course++) {
    for (let stone = -1; stone < COURSES / 2; stone++) {
      const shade = (Math.sin(course * 12.9 + ((stone + COURSES) % (COURSES / 2)) * 78.2) * 437.5) % 1;
      pen.fillStyle = `hsl(${38 + 4 * shade} 30% ${72 + 7 * shade}%)`;
      pen.fillRect((stone + (course % 2) / 2) * long + 1, course * high + 1, long - 2, high - 2);
    }
  }
  return canvas;
}
