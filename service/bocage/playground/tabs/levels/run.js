// A run of evolution or of local search. It is asked for in short legs, each from the last one's `state`, which comes
// to the same as one long request. So there are levels to look at on the way, and to keep when it is stopped.

import { ApiError, send } from "../kit.js";
import { lingering } from "./answers.js";
import { EVOLVE, SEARCH, SEARCHES } from "./recipe.js";

const LEG_MILLISECONDS = 500;
const MOST_GROWTH = 4;
const FIRST_EVALUATIONS = 64;

export class Run {
  #history;
  /** What the leg that is under way has reported. */
  #reported = [];
  #leg;

  /** `checkpoint` is that of an earlier run of the same request. */
  constructor(request, checkpoint) {
    this.request = request;
    this.isSearch = request.algorithm in SEARCHES;
    this.answer = checkpoint?.answer ?? null;
    this.#history = checkpoint?.history ?? [];
    this.#leg = this.isSearch ? FIRST_EVALUATIONS : 1;
  }

  get checkpoint() {
    return { answer: this.answer, history: this.#history };
  }

  get history() {
    return this.#history.concat(this.#reported);
  }

  /** How far the answer has come: its generation, of which the first and random one is 0, or a search's evaluations. */
  get reached() {
    return (this.isSearch ? this.answer?.evaluations : this.#history.at(-1)?.generation) ?? 0;
  }

  /** The one call that gives the levels so far. */
  get call() {
    return this.#call(this.reached);
  }

  isOf(request) {
    return JSON.stringify(request) === JSON.stringify(this.request);
  }

  isAt(goal) {
    return this.answer != null && (this.answer.stopped === "found" || this.reached >= goal);
  }

  async advance(goal, onprogress, signal) {
    const budget = Math.max(Math.min(this.#leg, goal - this.reached), Number(this.isSearch));
    const call = this.#call(budget, { state: this.answer?.state, format: "events" });
    const started = performance.now();
    const reported = (this.#reported = []);
    signal.addEventListener("abort", () => (reported.length = 0));
    let answer;
    for await (const [event, data] of eventsOf(await send(call, lingering(signal)))) {
      if (signal.aborted) continue;
      if (event === "error") throw new ApiError(data.status, data);
      if (event === "answer") answer = data;
      if (event !== "progress") continue;
      reported.push(data);
      onprogress();
    }
    signal.throwIfAborted();
    this.#reported = [];
    if (!answer) throw new ApiError(0, { title: "The run was cut off", detail: "It can go on from where it was." });
    if (answer.stopped === "deadline" && !answer.history.length) {
      throw new Error("One step takes longer than the service allows. Ask for a smaller level, or fewer episodes.");
    }
    [this.answer, this.#history] = [answer, this.#history.concat(answer.history)];
    const growth = Math.min(LEG_MILLISECONDS / (performance.now() - started), MOST_GROWTH);
    this.#leg = Math.max(Math.round(budget * growth), 1);
  }

  #call(budget, fields) {
    const [route, unit] = this.isSearch ? [SEARCH, "max_evaluations"] : [EVOLVE, "generations"];
    return { route, json: { ...this.request, [unit]: budget, ...fields } };
  }
}

/** Server-sent events, as `[event, data]`, until the stream ends or breaks. `EventSource` cannot post. */
async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", next; !(next = await reader.read().catch(() => ({ done: true }))).done;) {
    const blocks = (rest + next.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, event, data] = /^event: (\w+)\ndata: ([^\n]*)/m.exec(block) ?? [];
      if (event) yield [event, JSON.parse(data)];
    }
  }
}
