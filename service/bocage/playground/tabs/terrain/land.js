// Land from the service, for a draft that has no heightmap of its own. Its seed is the option `sample`.

import { ApiError, bodyOf, clamp, isSame, postBlob, readGlb, send } from "../kit.js";

export const LAND_ROUTE = "v1/land";
export const SIZES = { min: 100, max: 100_000 };
export const RELIEFS = { min: 1, max: 20_000 };
const CELLS = 256;
/** A stored draft with no `size` is so many of its cells across. */
const STORED_CELLS = 192;

let last;

export const sizeOfLand = ({ size, cellSize }) => clamp(size || STORED_CELLS * (cellSize || 10), SIZES.min, SIZES.max);
export const reliefOf = ({ minHeight, maxHeight }) =>
  clamp(Number((maxHeight - minHeight).toFixed(6)), RELIEFS.min, RELIEFS.max);

/** `{request, file, pixels, low, high}`: its heightmap, and the heights of black and white over the sea. */
export async function landOf(options, signal) {
  const { sample: seed, shape, sketch } = options;
  if (shape === "sketch" && !sketch) throw ApiError.ofField("sketch", "Paint some land first.");
  const size = sizeOfLand(options);
  const outline = shape === "sketch" ? { sketch } : { shape };
  const request = { seed, ...outline, size: [size, size], cell_size: size / CELLS, relief: reliefOf(options) };
  if (isSame(request, last?.request)) return last;
  const response = await send({ route: LAND_ROUTE, json: { ...request, format: "heightmap" } }, signal);
  const [low, high] = ["Min", "Max"].map((end) => Number(response.headers.get(`X-${end}-Height`)));
  const file = new File([await bodyOf(response, "blob", signal)], `${shape}-${seed}.png`);
  return (last = { request, file, pixels: [CELLS + 1, CELLS + 1], low, high });
}

/** Its parts, raised to the sea's `level`. Rivers are raised by the mesh's `error` too, or the mesh could hide them. */
export async function waterOf(land, level, error, signal) {
  land.model ??= await readGlb(await postBlob(LAND_ROUTE, { ...land.request, format: "glb" }, signal));
  return land.model.parts
    .slice(1)
    .map((part) => ({ ...part, moves: Float32Array.of(0, level + (part.node === "rivers") * error, 0) }));
}
