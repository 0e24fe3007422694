// Real street networks, as measured in Geoff Boeing, "Urban spatial order" (2019), and how a town stands among them.

import { metres } from "../kit.js";

export const share = (value) => `${Math.round(100 * value)}%`;
const fixed = (digits) => (value) => value.toFixed(digits);

/** `low` and `high` are the ends of each measure's scale. */
export const MEASURES = [
  ["orientation_order", "Grid order", "1 for a perfect grid, and 0 where streets run every way alike.", 0, 1, fixed(2)],
  ["median_length", "Street length", "The median distance between junctions.", 40, 160, (value) => metres(Math.round(value))],
  ["circuity", "Circuity", "The streets' lengths over their end-to-end distances.", 1, 1.1, fixed(3)],
  ["mean_degree", "Streets a node", "How many streets meet at a junction or an end, on average.", 2, 4, fixed(2)],
  ["dead_ends", "Dead ends", "The share of nodes with one street.", 0, 0.5, share],
  ["four_ways", "Crossroads", "The share of nodes with four streets.", 0, 0.8, share],
].map(([key, label, meaning, low, high, write]) => ({ key, label, meaning, low, high, write }));

/** In the order of the measures. */
export const CITIES = new Map([
  ["Chicago", [0.899, 105, 1.016, 3.34, 0.074, 0.507]],
  ["Manhattan", [0.669, 82, 1.017, 3.51, 0.027, 0.572]],
  ["Paris", [0.016, 72, 1.023, 3.11, 0.05, 0.24]],
  ["Rome", [0.005, 74, 1.07, 2.82, 0.161, 0.145]],
  ["London", [0.015, 70, 1.061, 2.56, 0.251, 0.07]],
  ["Charlotte", [0.002, 117, 1.067, 2.55, 0.288, 0.139]],
]);

export const CREDIT = "The cities' figures are from Geoff Boeing, “Urban spatial order” (2019), who measured OpenStreetMap.";

/** By the distance along all the scales together. */
export function nearestCity(metrics) {
  const distance = (name) =>
    Math.hypot(...MEASURES.map(({ key, low, high }, at) => ((metrics[key] ?? low) - CITIES.get(name)[at]) / (high - low)));
  return [...CITIES.keys()].reduce((nearest, name) => (distance(name) < distance(nearest) ? name : nearest));
}
