// How a result came about: a row for each expansion, which leads to its line.

import { counted, fill, h } from "../kit.js";

const MOST_ROWS = 400;
const DEEPEST_INDENT = 9;

/**
 * The expansions in reading order, each with its `depth`, where its text starts in the result's (`at`, or -1), and
 * whether that text `isFixed`. It uses no recursion, as a derivation may be thousands deep.
 */
export function expansionsOf(tree) {
  const found = [];
  for (const unvisited = [{ ...tree, depth: 0, at: 0 }]; unvisited.length; ) {
    const node = unvisited.pop();
    let from = 0;
    const children = node.children.map((child) => {
      const next = node.text.indexOf(child.text, from);
      const within = next < 0 ? node.text.indexOf(child.text) : next; // A leader is drawn before its place.
      if (next >= 0) from = next + child.text.length;
      return { ...child, depth: node.depth + 1, at: node.at < 0 || within < 0 ? -1 : node.at + within };
    });
    found.push(node);
    for (const child of children.reverse()) unvisited.push(child);
  }
  for (let index = found.length - 1; index >= 0; index--) {
    const { children, text, repeated } = found[index];
    const standsFor = children.length === 1 && children[0].text === text && found[index + 1].isFixed;
    found[index].isFixed = !repeated && (!children.length || standsFor);
  }
  return found;
}

/** Pointing at a row marks its words in `prose`, the element that has the result's text. */
export function derivation(expansions, prose, { pins, reveal }) {
  const whole = expansions[0].text;
  const mark = ({ at, text }) =>
    fill(prose, at < 0 ? whole : [whole.slice(0, at), h("mark", text), whole.slice(at + text.length)]);
  const unmark = () => fill(prose, whole);
  const rows = expansions.slice(0, MOST_ROWS).map((node) => {
    const { rule, text, line, column, depth, repeated, isFixed } = node;
    const words = [h("code", rule), h("span", text), h("small", repeated ? "again" : `line ${line}`)];
    return h(
      "li",
      { style: { "--depth": Math.min(depth, DEEPEST_INDENT) }, onpointerenter: () => mark(node), onfocusin: () => mark(node) },
      repeated ? h("div.expansion.muted", words) : h("button.quiet.expansion", { onclick: () => reveal(line, column) }, words),
      isFixed && pins.button(rule, node),
    );
  });
  const unlisted = expansions.length - rows.length;
  const rest = unlisted > 0 && h("li.muted", `And ${counted(unlisted, "other")}.`);
  const onfocusout = ({ currentTarget }) => currentTarget.matches(":hover") || unmark();
  return h("ol.derivation", { onpointerleave: unmark, onfocusout }, rows, rest);
}
