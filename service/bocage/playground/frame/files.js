// A grammar from a file on the user's disk.

import { h } from "./dom.js";
import { Draft } from "./drafts.js";

const MOST_BYTES = 4 * 2 ** 20;

/** Asks for a file, and gives it to `take`. */
export function chooseFile(take) {
  h("input", { type: "file", onchange: ({ target }) => take(target.files[0]) }).click();
}

/** Gives `take` each file that is dropped on an element. Dragged text is left to the browser. */
export function takeDrops(element, take) {
  const claim = (event) => event.dataTransfer.types.includes("Files") && !event.preventDefault();
  element.addEventListener("dragover", claim);
  element.addEventListener("drop", (event) => claim(event) && take(event.dataTransfer.files[0]));
}

export async function fileDraft(tab, file) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large to edit here: it is over 4 MB.`);
  const source = decoded(new Uint8Array(await file.arrayBuffer())).replace(/\r\n?/g, "\n");
  if (source.includes("\0")) throw new Error(`${file.name} is not text, so it cannot be a grammar.`);
  const name = file.name.replace(/\.\w+$/, "");
  return new Draft(tab.id, { state: { name, source, options: { ...tab.fresh } }, edited: true });
}

/** The encodings that the service reads. */
function decoded(bytes) {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
