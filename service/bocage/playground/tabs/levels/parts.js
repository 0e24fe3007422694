// Small things that the panels share.

import { h, svg } from "../kit.js";

export const spaced = (name) => name.replaceAll("_", " ");
export const titled = (name) => spaced(name).replace(/^./, (first) => first.toUpperCase());
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function figure(value) {
  return value?.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 3 : 1 }) ?? "–";
}

/** Each of `lines` is `{name, values, range, latest}`, and is drawn to its own range. There is room for `length` values. */
export function chart(label, lines, length) {
  const paths = lines.map(({ values, range: [low, high] }, index) => {
    const height = (value) => (high > low ? (100 * (high - value)) / (high - low) : 50);
    const points = values.flatMap((value, at) =>
      value == null ? [] : `${(100 * at) / (length - 1 || 1)} ${height(value)}`,
    );
    const path = (kind, d) => svg(`path.${kind}.tone-${index}`, { d });
    return points.length > 0 && [path("line", `M${points.join("L")}`), path("end", `M${points.at(-1)}h0`)];
  });
  const plot = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label };
  const keys = lines.map(({ name, latest }, index) => h(`li.tone-${index}`, name, " ", h("b", latest)));
  return h(
    "div.chart",
    h("div.plot", svg("svg", plot, svg("path.rules", { d: "M0 0h100M0 50h100M0 100h100" }), paths.reverse())),
    h("ul.keys", keys),
  );
}
