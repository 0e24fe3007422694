import { given, timed } from "./harness.mjs";

// The package asks the page for its textures as it loads. Only its geometry is timed.
globalThis.document = { createElementNS: () => ({ addEventListener() {}, removeEventListener() {} }) };
const { Tree } = await import("@dgreenheck/ez-tree");

const tree = new Tree();
tree.loadPreset(given.preset);

let triangles;
function grow() {
  triangles = 0;
  for (let seed = 0; seed < given.seeds; seed++) {
    tree.options.seed = seed;
    tree.generate();
    triangles += tree.triangleCount;
  }
}

console.log(JSON.stringify({ ...timed(grow), triangles }));
