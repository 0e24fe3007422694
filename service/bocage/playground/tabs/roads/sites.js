// The ground on which the Roads tab builds: its water and its hills, for a square map of any size.

import { base64Of, h } from "../kit.js";
import { heightsOfHills } from "./hills.js";

const POINTS = 48;
const HILL_PIXELS = 41;
const HILL_RISE = 0.07;
const RELIEF_PIXELS = 560;
const CONTOURS = 14;

const sweep = (pointAt) => Array.from({ length: POINTS + 1 }, (_, number) => pointAt(number / POINTS));

/** Outlines on a map that goes from -1 to 1. None covers the middle, where a town starts. */
const WATERS = {
  river(size) {
    const half = Math.min(0.08, 90 / size);
    const bank = (side) =>
      sweep((t) => [2.2 * t - 1.1, 0.2 * Math.sin(7 * t + 0.6) + 0.4 * t - 0.42 + side * half * (0.8 + 0.5 * t)]);
    return [...bank(-1), ...bank(1).reverse()];
  },
  coast() {
    const shore = sweep((t) => [0.56 - 0.2 * Math.sin(5 * t - 0.6) + 0.05 * Math.sin(17 * t), 1.1 - 2.2 * t]);
    return [...shore, [1.1, -1.1], [1.1, 1.1]];
  },
  lake() {
    return sweep((t) => {
      const angle = 2 * Math.PI * t;
      const radius = 0.27 + 0.05 * Math.sin(2 * angle + 1) + 0.035 * Math.sin(3 * angle);
      return [0.38 + 1.2 * radius * Math.cos(angle), -0.42 + radius * Math.sin(angle)];
    }).slice(0, -1);
  },
};

export const WATER_CHOICES = ["none", ...Object.keys(WATERS)];

export const LAND_CHOICES = ["none", "hills", "valley", "coast", "island", "mountains"];

const USUAL_SITE = { size: 2000, water: "river", hills: false, houses: false };
const SITES = new Map([
  ["grid", { size: 2600 }],
  ["organic", { size: 1400, houses: true }],
  ["lanes", { size: 700, houses: true }],
  ["suburb", { size: 2600, water: "lake" }],
  ["hillside", { water: "lake", hills: true }],
  ["metropolis", { size: 5600, water: "coast" }],
]);

let relief;

/** The site that a grammar of this name opens on. Some of the library's need hills, or room. */
export function siteFor(name) {
  return { ...USUAL_SITE, ...SITES.get(name) };
}

/** The fields `size`, and `land` or `water` and `terrain`, of a request. */
export function siteFields({ size, water, hills, land = "none" }) {
  const fields = { size: [size, size] };
  if (land !== "none") return { ...fields, land: { shape: land, relief: size / (land === "mountains" ? 12 : 40) } };
  if (Object.hasOwn(WATERS, water)) {
    const ring = WATERS[water](size).map((point) => point.map((value) => Math.round(value * size * 5) / 10));
    fields.water = [{ type: "Polygon", coordinates: [[...ring, ring[0]]] }];
  }
  if (hills) {
    const steps = Uint16Array.from(heightsOfHills(HILL_PIXELS), (height) => Math.round(height * 65535));
    const heightmap = base64Of(steps.buffer);
    fields.terrain = { heightmap, encoding: "r16", cell_size: size / (HILL_PIXELS - 1), max_height: Math.round(size * HILL_RISE) };
  }
  return fields;
}

/** A wash to lay over the hills: light from the north-west, and contour lines. */
export function reliefOfHills() {
  if (relief) return relief;
  const side = RELIEF_PIXELS;
  const heights = heightsOfHills(side);
  const wash = new ImageData(side, side);
  for (let at = side; at < heights.length - side; at++) {
    const east = at % side < side - 1 ? heights[at + 1] - heights[at] : heights[at] - heights[at - 1];
    const south = heights[at + side] - heights[at];
    const level = heights[at] * CONTOURS;
    const line = Math.max(1 - Math.abs(level - Math.round(level)) / (Math.hypot(east, south) * CONTOURS * 0.8), 0);
    const light = (east + south) * side * 0.035 - 0.16 * line;
    wash.data.set(light > 0 ? [255, 252, 235, 200 * light] : [40, 40, 20, -255 * light], at * 4);
  }
  relief = h("canvas", { width: side, height: side });
  relief.getContext("2d").putImageData(wash, 0, 0);
  return relief;
}
