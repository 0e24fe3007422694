// Judges GLB files, given as {name: base64}, with the Khronos validator and three.js's loader.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// Node decodes no images. The validator reads them, and the loader is given a blank one.
globalThis.self = globalThis;
globalThis.createImageBitmap = async () => ({ width: 1, height: 1 });

const WARNING = 1;
const verdicts = {};
for (const [name, base64] of Object.entries(JSON.parse(readFileSync(0, "utf8")))) {
  const bytes = new Uint8Array(Buffer.from(base64, "base64"));
  const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
  const complaints = issues.messages.filter((issue) => issue.severity <= WARNING).slice(0, 5);

  const { scene } = await new GLTFLoader().parseAsync(bytes.buffer, "");
  let triangles = 0;
  scene.traverse((node) => (triangles += node.isMesh ? node.geometry.index.count / 3 : 0));
  verdicts[name] = { complaints, triangles };
}
console.log(JSON.stringify(verdicts));
