// The latest answers about single levels, so that turning from one view to another and back asks for nothing.

import { bodyOf, h, send } from "../kit.js";

const MOST_KEPT = 80;
const LINGER_MILLISECONDS = 2500;

export class Answers {
  #kept = new Map();

  constructor(signal) {
    signal.addEventListener("abort", () => this.#forget(0));
  }

  has(call) {
    return this.#kept.has(JSON.stringify(call));
  }

  json(call, signal) {
    return this.#get(call, signal, (response) => bodyOf(response, "json"));
  }

  /** `{image, url, width, height, solution}`, of which the last is the solver's status. */
  picture(call, signal) {
    return this.#get(call, signal, async (response) => {
      const image = h("img", { src: URL.createObjectURL(await bodyOf(response, "blob")) });
      await image.decode();
      const solution = response.headers.get("X-Solution");
      return { image, url: image.src, width: image.naturalWidth, height: image.naturalHeight, solution };
    });
  }

  async #get(call, signal, read) {
    const key = JSON.stringify(call);
    const answer = this.#kept.get(key) ?? (await read(await send(call, lingering(signal))));
    this.#kept.delete(key);
    this.#kept.set(key, answer);
    this.#forget(MOST_KEPT);
    signal.throwIfAborted();
    return answer;
  }

  #forget(most) {
    for (const [key, { url }] of this.#kept) {
      if (this.#kept.size <= most) return;
      this.#kept.delete(key);
      if (url) URL.revokeObjectURL(url);
    }
  }
}

/** Aborts a while after the signal. To stop a job, the service must replace its worker, so a short one is let end. */
export function lingering(signal) {
  signal.throwIfAborted();
  const later = new AbortController();
  signal.addEventListener("abort", () => setTimeout(() => later.abort(), LINGER_MILLISECONDS));
  return later.signal;
}

/** For a `catch`. A level that cannot be solved or played can still be seen, with the `refusal` beside it. */
export function refusal(error) {
  if (error.status !== 422) throw error;
  return { refusal: error.errors[0]?.message ?? error.message };
}
