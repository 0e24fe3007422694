// What the check says of a grammar: how many results, where their variety comes from, and what each pairing allows.

import { counted, h, withCode } from "../kit.js";
import { pairingGrid } from "./pairing.js";

const MOST_DIGITS = 9;
const MOST_DIGITS_IN_WORDS = 14;
const IN_WORDS = new Intl.NumberFormat("en", {
  notation: "compact",
  compactDisplay: "long",
  maximumSignificantDigits: 3,
});
const MOST_BARS = 12;
const MOST_UNUSED = 1000;

/** "2,600 results". */
export function totalOf({ results, exact, endless }) {
  if (results === null) return endless ? "Endless results" : "Too many results to count";
  const bound = exact ? "" : "Up to ";
  if (results.length <= MOST_DIGITS) return bound + counted(Number(results), "result");
  if (results.length <= MOST_DIGITS_IN_WORDS) return `${bound}${IN_WORDS.format(results)} results`;
  return [`${bound}${results[0]}.${results[1]} × 10`, h("sup", results.length - 1), " results"];
}

export function analysisOf(analysis, reveal) {
  const { results, endless, variety, pairings } = analysis;
  const meaning = endless
    ? "A rule can lead back to itself, so there is always another."
    : results && "The ways to derive one, under these parameters and pins. Fields are not counted.";
  return h(
    "div.analysis",
    h("section.card", h("h2", totalOf(analysis)), h("p.muted", meaning), variety.length > 0 && bars(variety)),
    pairings.map((pairing) => pairingGrid(pairing, lineButton(reveal, pairing.line))),
    unused(analysis, reveal),
  );
}

function bars(variety) {
  const rows = variety
    .slice(0, MOST_BARS)
    .map(({ rule, bits, share }) =>
      h(
        "tr",
        h("th", { scope: "row" }, h("code", rule)),
        h("td.bar", h("div", { style: { width: `${(100 * share) / variety[0].share}%` } })),
        h("td", `${Math.round(100 * share)}%`),
        h("td.muted", `${bits.toFixed(1)} bits`),
      ),
    );
  const rest = variety.length > MOST_BARS && h("p.muted", `And ${counted(variety.length - MOST_BARS, "other rule")}.`);
  return [h("h3", "Where the variety comes from"), h("table.variety", h("tbody", rows)), rest];
}

function unused({ unreachable_rules: rules, unreachable_alternatives: alternatives }, reveal) {
  const rows = [
    ...rules.map((rule) => h("li", h("code", rule), h("span.muted", "No result uses this rule."))),
    ...alternatives.map(({ rule, text, line, column, reason }) =>
      h(
        "li",
        h("code", rule),
        h("span", text, " ", h("span.muted", withCode(reason))),
        lineButton(reveal, line, column),
      ),
    ),
  ];
  const rest = rows.length > MOST_UNUSED && h("li.muted", `And ${counted(rows.length - MOST_UNUSED, "other")}.`);
  const summary = h("summary", `${rows.length} unused under these parameters`);
  return rows.length > 0 && h("details.card.unused", summary, h("ul", rows.slice(0, MOST_UNUSED), rest));
}

function lineButton(reveal, line, column) {
  return h("button.quiet.muted", { onclick: () => reveal(line, column) }, `line ${line}`);
}
