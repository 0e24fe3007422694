// The heightmap that a draft names: a small file that it holds in base64 (`image`), or a large one among the browser's
// files (`shelf`, its id).

import { base64Of, bodyOf, bytesOf, getFile, keepNewest, newId, putFile, send } from "../kit.js";

export const ROUTE = "v1/terrain";
export const MOST_BYTES_IN_A_LINK = 48_000;
export const NO_FILE = { file: "", image: "", shelf: "", encoding: "", columns: 0, latitude: null };

const COARSEST = 1e7;
const MOST_KEPT = 2;
const loaded = new Map();

/** `{file, surveys}`. It is undefined if the draft names none, or one that is not in this browser. */
export function heightmapOf({ file, image, shelf }) {
  const key = JSON.stringify([file, image, shelf]);
  return keepNewest(loaded, key, loaded.get(key) ?? load(file, image, shelf).catch(() => {}), MOST_KEPT);
}

/** The options that name a new file, and whether it will outlast the page. */
export async function optionsFor(file) {
  const content = new Uint8Array(await file.arrayBuffer());
  const shelf = content.length > MOST_BYTES_IN_A_LINK ? newId() : "";
  const [, hemisphere, degrees] = /^([NS])(\d\d)[EW]\d{3}.*\.hgt$/i.exec(file.name) ?? []; // SRTM's names.
  const latitude = hemisphere ? (/n/i.test(hemisphere) ? 1 : -1) * degrees + 0.5 : null;
  const options = { ...NO_FILE, file: file.name, image: shelf ? "" : base64Of(content), shelf, latitude };
  return { options, isKept: !shelf || (await putFile(shelf, content)) };
}

/** How the service is to read the file. */
export function readingFields({ encoding, columns }) {
  return { encoding: encoding || undefined, columns: columns || undefined };
}

/**
 * What only the service can tell, from the coarsest mesh: `{hasHeights}` if the file has its own, and else its `pixels`.
 * It throws the refusal of a file that cannot be read.
 */
export async function surveyOf({ file, surveys }, options) {
  const key = JSON.stringify(readingFields(options));
  if (!surveys.has(key)) surveys.set(key, survey(file, readingFields(options)));
  return surveys.get(key).catch((error) => {
    surveys.delete(key);
    throw error;
  });
}

async function survey(file, fields) {
  try {
    const query = { ...fields, max_height: 1, cell_size: 1, max_error: COARSEST, format: "json" };
    const { vertices } = await bodyOf(await send({ route: ROUTE, file, query }), "json");
    return { pixels: [0, 1].map((axis) => 2 * vertices.reduce((most, vertex) => Math.max(most, vertex[axis]), 0) + 1) };
  } catch (error) {
    if (error.blames?.("max_height")) return { hasHeights: true };
    throw error;
  }
}

async function load(name, image, shelf) {
  const content = image ? bytesOf(image) : shelf && (await getFile(shelf));
  if (content?.length) return { file: new File([content], name || "heightmap.png"), surveys: new Map() };
}
