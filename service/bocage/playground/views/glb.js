// Reads the binary glTF that Bocage writes: one buffer, packed accessors, and nodes with no transforms.

import { boxAround } from "./vectors.js";

const ARRAYS = { 5121: Uint8Array, 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4 };
const REPEAT = 10497;
const UNSEEN = /_LOD[1-9]$|-convcolonly$/;
const MOST_KEPT_IMAGES = 24;

const images = new Map();

/** The finest level of detail, as `{parts, box, triangles}`. `box` is null where there is nothing to draw. */
export async function readGlb(buffer) {
  const jsonLength = new DataView(buffer).getUint32(12, true);
  const gltf = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 20, jsonLength)));
  const file = { gltf, buffer, start: 28 + jsonLength };
  const primitives = gltf.nodes
    .filter((node) => "mesh" in node && !UNSEEN.test(node.name))
    .flatMap((node) => gltf.meshes[node.mesh].primitives);
  const parts = await Promise.all(primitives.map((primitive) => partOf(file, primitive)));
  const box = boxAround(parts.map((part) => part.box));
  return { parts, box, triangles: parts.reduce((sum, part) => sum + part.indices.length / 3, 0) };
}

async function partOf(file, { attributes, indices, material: number }) {
  const { accessors, materials, textures, samplers } = file.gltf;
  const material = materials[number];
  const { baseColorTexture, baseColorFactor = [1, 1, 1] } = material.pbrMetallicRoughness;
  const texture = baseColorTexture && textures[baseColorTexture.index];
  const { min, max } = accessors[attributes.POSITION];
  return {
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

/** Bark and leaves seldom change between edits, so a picture with the same bytes is decoded only once. */
function imageOf({ gltf, buffer, start }, number) {
  const { byteOffset, byteLength } = gltf.bufferViews[gltf.images[number].bufferView];
  const bytes = new Uint8Array(buffer, start + byteOffset, byteLength);
  let hash = 0;
  for (let at = 0; at < byteLength; at++) hash = Math.imul(hash ^ bytes[at], 16777619);
  const key = `${byteLength} ${hash}`;
  const image = images.get(key) ?? createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none" });
  images.delete(key);
  images.set(key, image);
  if (images.size > MOST_KEPT_IMAGES) images.delete(images.keys().next().value);
  return image;
}
