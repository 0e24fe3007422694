// Heightmaps that are made in the page, as 16-bit PNG files. A canvas has only 8 bits, whose steps would show.

const SIGNATURE = [137, 80, 78, 71, 13, 10, 26, 10];
const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 && 0xedb88320);
  return byte;
});

/** Ridges that rise from a plain toward the north. x and y go from 0 to 1. */
export function mountains(seed) {
  return (x, y) => {
    const [u, v] = [x + 0.09 * noise(3 * x, 3 * y, seed + 50), y + 0.09 * noise(3 * x, 3 * y, seed + 60)];
    let [ridges, weight] = [0, 1];
    for (let octave = 0; octave < 6; octave++) {
      const often = 2.6 * 2.03 ** octave;
      const ridge = (1 - Math.hypot(1.4 * noise(u * often, v * often, seed + octave), 0.04)) ** 2;
      ridges += ridge * weight * 0.5 ** octave;
      weight = Math.min(weight * (0.3 + 1.1 * ridge), 1);
    }
    const massif = Math.exp(-(((u - 0.48) / 0.42) ** 2) - ((v - 0.36) / 0.36) ** 2);
    return ridges * (0.06 + massif) + 0.45 * massif;
  };
}

/** Slopes that are gentle enough to build on. */
export function hills(x, y) {
  const hill = (east, south, radius) => Math.exp(-((x - east) ** 2 + (y - south) ** 2) / radius ** 2);
  return (
    hill(0.3, 0.24, 0.24) + 0.7 * hill(0.76, 0.3, 0.18) + 0.5 * hill(0.2, 0.85, 0.2) + 0.1 * noise(4 * x, 4 * y, 3)
  );
}

/** The heights, row by row from the north, stretched to go from 0 to 1. */
export function sampled(heightAt, side) {
  const heights = Float32Array.from({ length: side * side }, (_, at) =>
    heightAt((at % side) / (side - 1), Math.floor(at / side) / (side - 1)),
  );
  const [low, high] = [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b))];
  return heights.map((height) => (height - low) / (high - low));
}

/** A square heightmap's PNG. Its rows are stored, not compressed, so every browser makes the same bytes at once. */
export function pngOf(heights) {
  const side = Math.sqrt(heights.length);
  const stream = [0x78, 1];
  let [sum, sumOfSums] = [1, 0];
  for (let y = 0; y < side; y++) {
    const row = [0];
    for (const height of heights.subarray(y * side, (y + 1) * side))
      row.push(...bytesOf(Math.round(height * 65535), 2));
    for (const byte of row) sumOfSums = (sumOfSums + (sum = (sum + byte) % 65521)) % 65521;
    const length = bytesOf(row.length, 2).reverse();
    stream.push(Number(y === side - 1), ...length, ...length.map((byte) => 255 - byte), ...row);
  }
  stream.push(...bytesOf(sumOfSums, 2), ...bytesOf(sum, 2));
  const header = [...bytesOf(side, 4), ...bytesOf(side, 4), 16, 0, 0, 0, 0];
  return Uint8Array.from(SIGNATURE.concat(chunk("IHDR", header), chunk("IDAT", stream), chunk("IEND", [])));
}

export function base64Of(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

function chunk(name, content) {
  const body = [...new TextEncoder().encode(name)].concat(content);
  const crc = ~body.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8), -1);
  return bytesOf(content.length, 4).concat(body, bytesOf(crc, 4));
}

function bytesOf(value, count) {
  return [value >>> 24, (value >>> 16) & 255, (value >>> 8) & 255, value & 255].slice(-count);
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
