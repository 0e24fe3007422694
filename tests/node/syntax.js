// Given a list of scripts, lists the nodes of each one's syntax tree, with their text.
const ts = require("typescript");

function nodesUnder(parent) {
  const nodes = [];
  ts.forEachChild(parent, (node) => void nodes.push([node.kind, node.operator, node.text, nodesUnder(node)]));
  return nodes;
}

const scripts = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(scripts.map((text) => nodesUnder(ts.createSourceFile("a.js", text, ts.ScriptTarget.Latest)))));
