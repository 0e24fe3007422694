// Files from the user's disk: chosen or dropped, and read as text.

import { bodyOf, send } from "./api.js";
import { h } from "./dom.js";
import { Draft } from "./drafts.js";

const MOST_BYTES = 4 * 2 ** 20;

/** Asks for a file, and gives it to `take`. */
export function chooseFile(take) {
  h("input", { type: "file", onchange: ({ target }) => take(target.files[0]) }).click();
}

/** Gives `take` the files that are dropped anywhere, which the browser would open in place of the page. */
export function takeDrops(take) {
  const listen = (type, isOver) =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return; // Dragged text is left to the browser.
      event.preventDefault();
      document.body.classList.toggle("dropping", isOver);
      const { files } = event.dataTransfer;
      if (type !== "drop" || !files.length) return;
      take(...files);
    });
  listen("dragover", true);
  listen("dragleave", false);
  listen("drop", false);
}

export async function grammarDraft(tab, file) {
  return Draft.fresh(tab, { name: stemOf(file.name), source: await textOf(file) }, { edited: true });
}

export function stemOf(filename) {
  return filename.replace(/\.\w+$/, "");
}

export async function textOf(file) {
  if (file.size > MOST_BYTES) throw new Error(`“${file.name}” is too large to edit here: it is over 4 MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = unicodeOf(bytes) ?? (bytes.includes(0) ? "\0" : await decodedByService(file));
  if (text.includes("\0")) throw new Error(`“${file.name}” is not a text file.`);
  if (!text.trim()) throw new Error(`“${file.name}” is empty.`);
  return text.replace(/\r\n?/g, "\n");
}

/** The service can tell Cyrillic, Japanese or Chinese code pages apart, and a browser cannot. */
async function decodedByService(file) {
  return (await bodyOf(await send({ route: "v1/grammars/check", file, query: { source: true } }), "json")).source;
}

function unicodeOf(bytes) {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}
