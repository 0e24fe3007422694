// The client of the public API. Addresses are relative to the page, so they hold behind a proxy that adds a prefix.

import { picture } from "./dom.js";
import { askForKey, storedKey } from "./key.js";
import { notify } from "./notices.js";

/**
 * @typedef {object} Call  A POST if it has `json` or `file`, and otherwise a GET.
 * @property {string} route  Such as "v1/trees".
 * @property {object} [json]  The body.
 * @property {File} [file]  The body, in place of `json`.
 * @property {object} [query]  Fields for the query string. Objects and lists go as JSON, and null is left out.
 * @property {string} [stem]  What a download is called where the draft has no name.
 * @property {string} [suffix]  What follows that name, in place of the seed.
 * @property {string} [filename]  The whole name, for a file that another refers to.
 */

/** A refusal. `problem` is the service's RFC 9457 answer; `status` is 0 if it could not be reached. */
export class ApiError extends Error {
  /** @type {import("./status.js").Action[]} Ways out, which a tab may add before it throws this on. */
  actions = [];

  constructor(status, problem) {
    super(problem.detail);
    Object.assign(this, { status, problem, diagnostics: problem.diagnostics ?? [], errors: problem.errors ?? [] });
  }

  /** A refusal of the page's own, in the service's shape. */
  static ofField(field, message) {
    return new ApiError(422, { detail: message, errors: [{ field, message }] });
  }

  /** Whether the same request may do better later. */
  get isTransient() {
    return [0, 401, 408, 429, 502, 503, 504].includes(this.status);
  }

  /** Whether it names this field, or a member of it. */
  blames(name) {
    return this.errors.some(({ field }) => `${field}.`.startsWith(`${name}.`));
  }
}

const MOST_RETRIES = 4;
const MOST_SECONDS_TO_WAIT = 30;

/** The `Response` to a call, or an `ApiError`. It asks for a key if one is wanted, and waits for a busy service. */
export async function send(call, signal) {
  for (let retries = 0; ;) {
    const key = storedKey();
    const response = await attempt(call, key, signal);
    if (response.ok) return response;
    const error = new ApiError(response.status, await problemOf(response));
    if (error.status === 401 && (storedKey() !== key || (await askForKey({ refused: Boolean(key) })))) continue;
    const seconds = Number(response.headers.get("Retry-After")) || 2 ** retries;
    const passing = error.status === 429 || error.problem.type === "urn:bocage:not-ready";
    if (!passing || ++retries > MOST_RETRIES || seconds > MOST_SECONDS_TO_WAIT) throw error;
    notify(`The service is ${error.status === 429 ? "busy" : "warming up"}. Trying again in ${seconds} s.`);
    await pause(1000 * seconds, signal);
  }
}

export async function getJson(route, signal) {
  return bodyOf(await send({ route }, signal), "json", signal);
}

export async function postJson(route, json, signal) {
  return bodyOf(await send({ route, json }, signal), "json", signal);
}

export async function postBlob(route, json, signal) {
  return bodyOf(await send({ route, json }, signal), "blob", signal);
}

/** An image of the answer, in a `format` such as "png". */
export async function postPicture(route, json, format, signal) {
  return picture(await postBlob(route, { ...json, format }, signal));
}

/** The body as "json" or "blob". The connection may be lost while it comes. */
export function bodyOf(response, as, signal) {
  return response[as]().catch(() => unreachable(signal));
}

/** The warnings of an answer that is not JSON. */
export function warningsOf(response) {
  return JSON.parse(response.headers.get("X-Warning-List") ?? "[]");
}

export function addressOf({ route, query = {} }) {
  const address = new URL(route, document.baseURI);
  for (const [name, value] of Object.entries(query)) {
    if (value != null) address.searchParams.set(name, typeof value === "object" ? JSON.stringify(value) : value);
  }
  return address.href;
}

/** Resolves after a while, or rejects as soon as the signal is aborted. */
export function pause(milliseconds, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    setTimeout(resolve, milliseconds);
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
  });
}

async function attempt(call, key, signal) {
  const body = call.file ?? (call.json && JSON.stringify(call.json));
  const headers = {};
  if (call.json) headers["Content-Type"] = "application/json";
  if (key) headers.Authorization = `Bearer ${key}`;
  return fetch(addressOf(call), { method: body ? "POST" : "GET", headers, body, signal }).catch(() =>
    unreachable(signal),
  );
}

function unreachable(signal) {
  signal?.throwIfAborted();
  throw new ApiError(0, { title: "The service cannot be reached", detail: "Your work is kept in this browser." });
}

async function problemOf(response) {
  const problem = await response.json().catch(() => null); // A proxy's own errors are not JSON.
  return problem?.detail ? problem : { title: "The request failed", detail: `The answer was ${response.status}.` };
}
