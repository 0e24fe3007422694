// A campaign as its graph. Each quest stands a row below the last that it follows, so a row can be offered at once.

import { svg } from "../kit.js";

const [WIDTH, HEIGHT, COLUMN, ROW] = [190, 24, 204, 40];
const MOST_CHARACTERS = 28;

/** `show(number)` is called for a quest that is clicked. */
export function campaignGraph(quests, show) {
  const [nodes, rows] = [new Map(), []];
  const add = (node) => ((rows[node.row] ??= []).push(node), node);
  // An edge that skips rows has a place in each, so that it never passes behind a quest.
  const reaching = (node, row) => (node.row < row ? add({ row, above: [reaching(node, row - 1)] }) : node);
  for (const [number, quest] of quests.entries()) {
    const earlier = quest.after.map((id) => nodes.get(id));
    const row = Math.max(-1, ...earlier.map((node) => node.row)) + 1;
    nodes.set(quest.id, add({ quest, number, row, above: earlier.map((node) => reaching(node, row - 1)) }));
  }
  const [width, height] = [Math.max(...rows.map((row) => row.length)) * COLUMN, rows.length * ROW];
  const offset = (node) => rows[node.row].indexOf(node) - (rows[node.row].length - 1) / 2;
  const at = (node) => [width / 2 + offset(node) * COLUMN, (node.row + 0.5) * ROW];
  const centre = ({ above }) => above.reduce((sum, node) => sum + at(node)[0], 0) / above.length;
  for (const row of rows.slice(1)) row.sort((left, right) => centre(left) - centre(right));
  const way = (node) => (node.quest ? at(node) : `${at(node)} ${way(node.above[0])}`);
  const edges = (node) => node.above.map((other) => svg("path", { d: `M${at(node)} ${way(other)}` }));
  const box = (node) => {
    const name = node.quest.fields.title ?? node.quest.text;
    return svg(
      "g",
      { transform: `translate(${at(node)})`, onclick: () => show(node.number) },
      svg("title", node.quest.text),
      svg("rect", { x: -WIDTH / 2, y: -HEIGHT / 2, width: WIDTH, height: HEIGHT, rx: HEIGHT / 2 }),
      svg("text", { y: 4 }, name.length > MOST_CHARACTERS ? `${name.slice(0, MOST_CHARACTERS)}…` : name),
    );
  };
  const attributes = { width, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The campaign's order" };
  return svg("svg.campaign", attributes, [...nodes.values()].map(edges), [...nodes.values()].map(box));
}
