// Reads the binary glTF that Bocage writes: one buffer, packed accessors, nodes that are moved but not turned, and
// copies of a mesh by EXT_mesh_gpu_instancing.

import { add, boxAround } from "./vectors.js";

const ARRAYS = { 5121: Uint8Array, 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };
const REPEAT = 10497;
const UNSEEN = /_LOD[1-9]$|-convcolonly$/;

const images = new Map();

/** A blob's finest level of detail, as `{parts, box, triangles}`. `box` is null where there is nothing to draw. */
export async function readGlb(file) {
  const buffer = await file.arrayBuffer();
  const jsonLength = new DataView(buffer).getUint32(12, true);
  const gltf = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 20, jsonLength)));
  const parts = await Promise.all(partsUnder({ gltf, buffer, start: 28 + jsonLength }, gltf.scenes[0].nodes[0], [0, 0, 0]));
  const box = boxAround(parts.map((part) => part.box));
  return { parts, box, triangles: parts.reduce((sum, part) => sum + part.indices.length / 3, 0) };
}

/** A part's `moves`, `turns` and `scales` place each of its copies. Its `box` is that of the mesh, wherever that is. */
function partsUnder(file, number, origin) {
  const { name, mesh, children = [], translation = [0, 0, 0], extensions } = file.gltf.nodes[number];
  const { TRANSLATION, ROTATION, SCALE } = extensions?.EXT_mesh_gpu_instancing.attributes ?? {};
  const offset = add(origin, translation);
  const placed = {
    node: name,
    moves: (valuesOf(file, TRANSLATION) ?? new Float32Array(3)).map((value, at) => value + offset[at % 3]),
    turns: valuesOf(file, ROTATION),
    scales: valuesOf(file, SCALE),
  };
  const primitives = (!UNSEEN.test(name) && file.gltf.meshes?.[mesh]?.primitives) || [];
  return [...primitives.map((one) => partOf(file, one, placed)), ...children.flatMap((one) => partsUnder(file, one, offset))];
}

async function partOf(file, { attributes, indices, material: number }, placed) {
  const { accessors, materials, textures, samplers } = file.gltf;
  const material = materials[number];
  const { baseColorTexture, baseColorFactor = [1, 1, 1] } = material.pbrMetallicRoughness;
  const texture = baseColorTexture && textures[baseColorTexture.index];
  const { min, max } = accessors[attributes.POSITION];
  return {
    ...placed,
    name: material.name,
    box: { min, max },
    positions: valuesOf(file, attributes.POSITION),
    normals: valuesOf(file, attributes.NORMAL),
    uvs: valuesOf(file, attributes.TEXCOORD_0),
    tints: valuesOf(file, attributes.COLOR_0),
    indices: valuesOf(file, indices),
    colour: baseColorFactor.slice(0, 3),
    image: texture && (await imageOf(file, texture.source)),
    repeats: texture && samplers[texture.sampler].wrapS === REPEAT,
    cutoff: material.alphaCutoff,
    doubleSided: material.doubleSided,
  };
}

function valuesOf({ gltf, buffer, start }, number) {
  if (number === undefined) return null;
  const { bufferView, componentType, count, type } = gltf.accessors[number];
  return new ARRAYS[componentType](buffer, start + gltf.bufferViews[bufferView].byteOffset, count * WIDTHS[type]);
}

/** Edits and chunks share their bark and leaves, so a picture is decoded only once for as long as any part has it. */
async function imageOf({ gltf, buffer, start }, number) {
  const { byteOffset, byteLength } = gltf.bufferViews[gltf.images[number].bufferView];
  const bytes = new Uint8Array(buffer, start + byteOffset, byteLength);
  let hash = 0;
  for (let at = 0; at < byteLength; at++) hash = Math.imul(hash ^ bytes[at], 16777619);
  const key = `${byteLength} ${hash}`;
  const decoding = images.get(key)?.deref() ?? createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none" });
  images.set(key, new WeakRef(decoding));
  return Object.assign(await decoding, { decoding });
}
