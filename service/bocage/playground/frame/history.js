// Undo and redo. A state is never changed in place, so a step is the whole state before it.

import { session } from "./storage.js";

const MOST_STEPS = 200;
const MERGE_MILLISECONDS = 900;
const MOST_STORED_CHARACTERS = 2_000_000;

/** By draft id, the latest used last. They belong to this window, and outlast a reload. */
const histories = new Map();

export class History {
  #last = {};

  constructor(past = [], future = []) {
    Object.assign(this, { past, future });
  }

  static of(id) {
    const history = histories.get(id) ?? new History();
    history.moveTo(id);
    return history;
  }

  moveTo(id) {
    for (const [other, history] of histories) if (history === this) histories.delete(other);
    histories.set(id, this);
  }

  /** Quick changes with one `gesture`, such as typing or a drag, are one step. */
  record(before, gesture) {
    const merges = gesture && gesture === this.#last.gesture && Date.now() - this.#last.at < MERGE_MILLISECONDS;
    if (!merges) this.past = [...this.past, before].slice(-MOST_STEPS);
    this.future = [];
    this.#last = { gesture, at: Date.now() };
  }

  undo(present) {
    return this.#step(this.past, this.future, present);
  }

  redo(present) {
    return this.#step(this.future, this.past, present);
  }

  #step(from, to, present) {
    if (!from.length) return present;
    this.#last = {};
    to.push(present);
    return from.pop();
  }
}

/** The nearest steps of the latest histories, as far as there is room. */
function store() {
  let room = MOST_STORED_CHARACTERS;
  const nearest = (steps) =>
    steps
      .toReversed()
      .filter((state) => room > 0 && (room -= JSON.stringify(state).length) > 0)
      .reverse();
  const kept = [...histories].reverse().map(([id, { past, future }]) => [id, nearest(past), nearest(future)]);
  session.write(
    "histories",
    kept.reverse().filter(([, past, future]) => past.length || future.length),
  );
}

for (const [id, past, future] of session.read("histories") ?? []) histories.set(id, new History(past, future));
addEventListener("pagehide", store);
document.addEventListener("visibilitychange", store); // A phone may drop a hidden page without a word.
