// A link holds a tab's whole state in its fragment: `#v1.`, then JSON, compressed with zlib, in base64url.
// Links are kept for years. Fields may be added; any other change needs a new version, and a reader for the old.

import { base64Of, bytesOf } from "./base64.js";

const VERSION = 1;
const MOST_BYTES = 16 * 2 ** 20;

const NEWER = "It was made by a newer Bocage than this one.";
const DAMAGED = "It is damaged, or was cut short on its way. Ask for it again.";

export function isLink(fragment) {
  return /^v\d/.test(fragment);
}

export async function writeLink(tab, state) {
  const packed = new Blob([JSON.stringify({ tab, ...state })]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = await new Response(packed).arrayBuffer();
  const base64url = base64Of(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#v${VERSION}.${base64url}`, location.href).href;
}

/** `{tab, state}`. It throws an error whose message is for the user. */
export async function readLink(fragment, tabs) {
  const [, version, payload] = /^v(\d+)\.?(.*)/.exec(fragment);
  if (Number(version) > VERSION) throw new Error(NEWER);
  const content = Number(version) === VERSION && (await unpack(payload).catch(() => null));
  const { tab, name = "", source = "", seed = 0, params = {}, options = {} } = content || {};
  const texts = [tab, name, source].every((value) => typeof value === "string");
  const objects = [params, options].every((value) => typeOf(value) === "object");
  if (!texts || !objects || !Number.isSafeInteger(seed) || seed < 0) throw new Error(DAMAGED);
  if (!tabs.includes(tab)) throw new Error(NEWER);
  return { tab, state: { name, source, seed, params, options } };
}

/** A tab's options: those given, where they have their default's type, and else the defaults. */
export function withDefaults(given, defaults = {}) {
  const fits = ([name, value]) => defaults[name] == null || typeOf(value) === typeOf(defaults[name]);
  return { ...structuredClone(defaults), ...Object.fromEntries(Object.entries(given).filter(fits)) };
}

async function unpack(base64url) {
  const bytes = bytesOf(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let size = 0, next; !(next = await reader.read()).done; chunks.push(next.value)) {
    if ((size += next.value.length) > MOST_BYTES) throw new RangeError("too large");
  }
  return JSON.parse(await new Blob(chunks).text());
}

function typeOf(value) {
  return value === null ? "null" : Array.isArray(value) ? "list" : typeof value;
}
