// The Roads tab's own hills. Stored towns stand on them, so they may not change.

/** Slopes that are gentle enough to build on. */
function hills(x, y) {
  const hill = (east, south, radius) => Math.exp(-((x - east) ** 2 + (y - south) ** 2) / radius ** 2);
  return (
    hill(0.3, 0.24, 0.24) + 0.7 * hill(0.76, 0.3, 0.18) + 0.5 * hill(0.2, 0.85, 0.2) + 0.1 * noise(4 * x, 4 * y, 3)
  );
}

/** The heights, row by row from the north, stretched to go from 0 to 1. */
export function heightsOfHills(side) {
  const heights = Float32Array.from({ length: side * side }, (_, at) =>
    hills((at % side) / (side - 1), Math.floor(at / side) / (side - 1)),
  );
  const [low, high] = [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b))];
  return heights.map((height) => (height - low) / (high - low));
}

/** Perlin's gradient noise, from about -0.7 to 0.7. */
function noise(x, y, seed) {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const slope = (i, j) => {
    let hash = Math.imul(i, 0x27d4eb2d) ^ Math.imul(j, 0x165667b1) ^ Math.imul(seed, 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    const angle = (hash ^ (hash >>> 13)) / 1e6;
    return Math.cos(angle) * (x - i) + Math.sin(angle) * (y - j);
  };
  const blend = (a, b, t) => a + (b - a) * t ** 3 * (t * (6 * t - 15) + 10);
  const along = (j) => blend(slope(column, j), slope(column + 1, j), x - column);
  return blend(along(row), along(row + 1), y - row);
}
