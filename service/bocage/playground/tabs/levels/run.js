// A run of evolution. It is asked for in short legs, each from the last one's `state`, which comes to the same as one
// long request. So there are levels to look at on the way, and to keep when it is stopped.

import { ApiError, send } from "../../frame/api.js";
import { lingering } from "./answers.js";
import { EVOLVE } from "./recipe.js";

const LEG_MILLISECONDS = 500;
const MOST_GROWTH = 4;

export class Run {
  history = [];
  answer = null;
  /** The last generation that has been answered for. The first, random one is 0. */
  reached = -1;
  #request;
  #leg = 1;

  constructor(request) {
    this.#request = request;
  }

  isOf(request) {
    return JSON.stringify(request) === JSON.stringify(this.#request);
  }

  isAt(goal) {
    return this.answer != null && (this.answer.stopped === "found" || this.reached >= goal);
  }

  /** The one call that gives the levels so far. */
  get call() {
    return { route: EVOLVE, json: { ...this.#request, generations: this.reached } };
  }

  async advance(goal, onprogress, signal) {
    const generations = Math.min(this.#leg, goal - Math.max(this.reached, 0));
    const json = { ...this.#request, generations, state: this.answer?.state, format: "events" };
    const started = performance.now();
    const forget = () => (this.history.length = this.reached + 1); // What an unfinished leg has reported.
    forget();
    signal.addEventListener("abort", forget);
    let answer;
    for await (const [event, data] of eventsOf(await send({ route: EVOLVE, json }, lingering(signal)))) {
      if (signal.aborted) continue;
      if (event === "error") throw new ApiError(data.status, data);
      if (event === "answer") answer = data;
      if (event !== "progress") continue;
      this.history.push(data);
      onprogress();
    }
    signal.throwIfAborted();
    if (!answer) throw new ApiError(0, { title: "The run was cut off", detail: "Is the service still running?" });
    this.answer = answer;
    this.reached = answer.history.at(-1).generation;
    const growth = Math.min(LEG_MILLISECONDS / (performance.now() - started), MOST_GROWTH);
    this.#leg = Math.max(Math.round(generations * growth), 1);
  }
}

/** Server-sent events, as `[event, data]`, until the stream ends or breaks. `EventSource` cannot post. */
async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", next; !(next = await reader.read().catch(() => ({ done: true }))).done; ) {
    const blocks = (rest + next.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, event, data] = /^event: (\w+)\ndata: ([^\n]*)/m.exec(block) ?? [];
      if (event) yield [event, JSON.parse(data)];
    }
  }
}
