// The loop from a change to a new result, and the truth about what is on the stage.

import { ApiError, pause } from "./api.js";
import { clearComplaints, inPageWords } from "./fields.js";
import { explain } from "./refusals.js";

const LONG_WAIT = 4000;
const SLOW = "Still working. A service that has just started is warming up, and its very first start takes minutes.";

export class Result extends EventTarget {
  /** "current" if the stage shows the present input, "pending" while it is on its way, and "stale" if it is not coming. */
  truth = "pending";
  /** The state that the stage shows, or null. */
  shown = null;
  #bench;
  #running = new AbortController();
  #wantsRetry = false;

  constructor(bench) {
    super();
    this.#bench = bench;
    bench.signal.addEventListener("abort", () => this.#running.abort());
    addEventListener("online", () => this.#wantsRetry && this.refresh(), { signal: bench.signal });
  }

  /** Cancels what is running and, after a wait that a further change may cut short, brings the stage up to date. */
  async refresh(wait = 0) {
    const { element, status } = this.#bench;
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    const sayItIsSlow = () =>
      signal.aborted || this.truth !== "pending" || status.setMessages([{ tone: "waiting", words: SLOW }]);
    const slow = setTimeout(sayItIsSlow, wait + LONG_WAIT);
    element.ariaBusy = true;
    this.#wantsRetry = false;
    this.#setTruth("pending");
    clearComplaints(element);
    try {
      await pause(wait, signal);
      await this.#showPresent(signal);
    } catch (error) {
      if (!signal.aborted) await this.#refuse(error, signal);
    } finally {
      clearTimeout(slow);
      if (!signal.aborted) element.ariaBusy = false;
    }
  }

  /** After a change that needs no new result, such as of a name. */
  keepUp() {
    if (this.truth === "current") this.#accept();
  }

  /** The `Input` of what is on the stage, once that is known. Null if there is nothing. */
  async input(signal) {
    while (this.truth === "pending")
      await new Promise((known) => this.addEventListener("truth", known, { once: true }));
    return this.shown && this.#inputOf(this.shown, signal);
  }

  async #inputOf(state, signal, onchecked) {
    const { tab, view, grammar } = this.#bench;
    const { fields, check } = grammar?.isIn(state) ? await grammar.check(state, view.checkFields?.(state), signal) : {};
    signal?.throwIfAborted();
    if (check) onchecked?.(check);
    if (check?.valid === false) throw new ApiError(422, { detail: "The grammar has a mistake.", ...check });
    const seed = tab.seeded === false ? undefined : state.seed;
    const request = { ...fields, seed, ...(await view.fields?.(state, check, signal)) };
    signal?.throwIfAborted();
    return { state, check, request };
  }

  async #showPresent(signal) {
    const { draft, element, grammar, status, view } = this.#bench;
    const started = performance.now();
    const input = await this.#inputOf(draft.state, signal, (check) => grammar.report(check));
    const ready = () => {
      signal.throwIfAborted();
      this.#bench.update();
      if (this.truth !== "pending") return;
      status.setMessages([]);
      this.#accept();
      this.#setTruth("current");
      performance.measure("refresh", { start: started });
    };
    const warn = (warnings) => {
      ready();
      for (const { message, hint = "", remedy, actions = [] } of input.check
        ? grammar.addWarnings(warnings)
        : warnings) {
        status.addWarning(inPageWords(element, `${message} ${hint}`.trim()), [
          remedy && grammar?.editor.actionOf(remedy),
          ...actions,
        ]);
      }
    };
    const held = (words, ...actions) => {
      signal.throwIfAborted();
      this.shown ??= draft.state;
      status.setMessages([{ tone: "waiting", words, actions }]);
      this.#setTruth("stale");
    };
    await view.show({ ...input, ready, warn, held }, signal);
    ready();
  }

  async #refuse(error, signal) {
    const say = () => {
      this.#bench.update();
      clearComplaints(this.#bench.element);
      const lastGood = this.truth === "stale" ? this.shown : null;
      this.#bench.status.setMessages(explain(error, this.#bench, { retry: () => this.refresh(), lastGood }));
    };
    if (error instanceof TypeError || error instanceof ReferenceError) reportError(error); // A bug of the page's own.
    this.#wantsRetry = error.status === 0;
    if (this.truth === "pending") this.#setTruth("stale"); // If it was ready, only something beside it has failed.
    say();
    if (!this.shown && !error.isTransient && (await this.#showLastGood(signal))) say();
  }

  /** After a reload, the stage is empty. It gets what it had before the input was refused. */
  async #showLastGood(signal) {
    const { draft, view } = this.#bench;
    if (!draft.hasOlderGood) return false;
    const ignore = () => {};
    try {
      await view.show(
        { ...(await this.#inputOf(draft.good, signal)), ready: ignore, warn: ignore, held: ignore },
        signal,
      );
      signal.throwIfAborted();
    } catch {
      return false;
    }
    this.shown = draft.good;
    this.#setTruth("stale");
    return true;
  }

  #accept() {
    const { draft } = this.#bench;
    this.shown = draft.state;
    if (draft.good !== draft.state) draft.note({ good: draft.state });
  }

  #setTruth(truth) {
    this.truth = truth;
    this.#bench.element.dataset.truth = this.shown ? truth : "empty";
    this.dispatchEvent(new Event("truth"));
  }
}
