// Figures, as people read them.

import { fill, h } from "../frame/dom.js";

export const whole = (value) => Math.round(value).toLocaleString("en");
const rounded = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

export function metres(value) {
  return value >= 1000 ? `${rounded(value / 1000)} km` : `${rounded(value)} m`;
}

export function bytes(count) {
  return count >= 1e6 ? `${rounded(count / 1e6)} MB` : `${whole(Math.max(count / 1000, 1))} KB`;
}

/** Fills a `dl` with a figure under each name. Those that are null are left out. */
export function fillReadings(list, figures) {
  const given = Object.entries(figures).filter(([, value]) => value != null);
  fill(list, given.map(([name, value]) => h("div", h("dt", name), h("dd", value))));
}
