// Vectors as arrays of three numbers, boxes as `{min, max}`, and matrices by columns, as WebGL takes them.

export const add = (a, b) => a.map((value, axis) => value + b[axis]);
export const subtract = (a, b) => a.map((value, axis) => value - b[axis]);
export const scale = (a, factor) => a.map((value) => value * factor);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const unit = (a) => scale(a, 1 / Math.hypot(...a));
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const sizeOf = (box) => subtract(box.max, box.min);
export const middleOf = (box) => scale(add(box.min, box.max), 0.5);
export const radiusOf = (box) => Math.hypot(...sizeOf(box)) / 2 || 1;

/** As seen from above. */
export const overlap = (a, b) => [0, 2].every((axis) => a.min[axis] < b.max[axis] && b.min[axis] < a.max[axis]);

export function boxAround(boxes) {
  if (!boxes.length) return null;
  const ends = (end, pick) => [0, 1, 2].map((axis) => pick(...boxes.map((box) => box[end][axis])));
  return { min: ends("min", Math.min), max: ends("max", Math.max) };
}

export function cornersOf({ min, max }) {
  return Array.from({ length: 8 }, (_, corner) => min.map((low, axis) => ((corner >> axis) & 1 ? max[axis] : low)));
}

/** The axes of an eye that has gone `turn` radians round +Y from +Z, and has risen by `tilt`. */
export function axesOf(turn, tilt) {
  const [across, along, rise, level] = [Math.sin(turn), Math.cos(turn), Math.sin(tilt), Math.cos(tilt)];
  return {
    right: [along, 0, -across],
    up: [-across * rise, level, -along * rise],
    back: [across * level, rise, along * level],
  };
}

/** Each row is `[direction, offset]`, and takes a point p to `direction · (p - origin) + offset`. */
export function matrixOf(origin, rows) {
  const full = rows.map(([direction, offset]) => [...direction, offset - dot(direction, origin)]);
  return Float32Array.from({ length: 16 }, (_, at) => full[at % 4][at >> 2]);
}

/** Where a ray enters a box, or null. */
export function entryOf({ origin, direction }, { min, max }) {
  let [near, far] = [0, Infinity];
  for (const axis of [0, 1, 2]) {
    const crossings = [min, max].map((side) => (side[axis] - origin[axis]) / direction[axis]);
    near = Math.max(near, Math.min(...crossings));
    far = Math.min(far, Math.max(...crossings));
  }
  return near <= far ? add(origin, scale(direction, near)) : null;
}

/** The nearest of 1, 2, 5, 10, 20 and so on that is no larger. */
export function roundBelow(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([5, 2].find((digit) => digit * power <= value) ?? 1);
}

/** Enough of a mesh's vertices to frame it by. */
export function somePointsOf({ positions }) {
  const count = positions.length / 3;
  const step = Math.ceil(count / 1500);
  return Array.from({ length: Math.floor(count / step) }, (_, at) => [...positions.subarray(3 * at * step, 3 * at * step + 3)]);
}
