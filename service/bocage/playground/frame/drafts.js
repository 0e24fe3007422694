// Drafts. Whatever a person has changed is one, with an entry of its own in the browser's storage and an undo history.
//
// An entry is `{version, state, good, edited, named, cache, savedAt, deletedAt}`. Version 1 has no `version`, and only
// `state`, `edited` and `savedAt`. Entries are kept for years: fields may be added, and none may change its meaning.

import { History } from "./history.js";
import { withDefaults } from "./link.js";
import { notify } from "./notices.js";
import { local, newId, session } from "./storage.js";

const VERSION = 2;
const FIRST_SEED = 7;
export const DAYS_IN_THE_BIN = 30;

export const isSame = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

export class Draft {
  /** False while the browser has no room for it. */
  isSaved = true;
  /** The `savedAt` of the stored entry, as this window last saw it. */
  #seenAt;

  /**
   * `edited` says that it holds work: only such a draft is kept when another is opened. `named` says that the user chose
   * its name. `good` is the last state that gave a result, and `cache` the id of a file that spares computing it again.
   */
  constructor(
    tab,
    { state, good, edited = false, named = false, cache, id = newId(), savedAt = Date.now(), deletedAt },
  ) {
    Object.assign(this, { tab, id, edited, named, cache, savedAt, deletedAt });
    this.#seenAt = savedAt;
    this.state = { name: "", source: "", seed: FIRST_SEED, params: {}, options: {}, ...state };
    this.good = good ?? this.state;
  }

  static fresh(tab, state, entry) {
    return new Draft(tab.id, {
      state: { ...state, options: { ...tab.fresh, ...tab.optionsFor?.(state), ...state.options } },
      ...entry,
    });
  }

  /** The one that this window had open, or else the one that any window had last. */
  static current(tab) {
    return [session, local].map((store) => Draft.#read(tab, store.read(`current:${tab}`))).find(Boolean) ?? null;
  }

  /** The edited drafts of a tab, the newest first. */
  static all(tab, { deleted = false } = {}) {
    const prefix = `draft:${tab}:`;
    const drafts = local.keys(prefix).map((key) => Draft.#read(tab, key.slice(prefix.length)));
    return drafts
      .filter((draft) => draft?.edited && Boolean(draft.deletedAt) === deleted)
      .sort((a, b) => b.savedAt - a.savedAt);
  }

  static emptyBin(days = DAYS_IN_THE_BIN) {
    for (const key of local.keys("draft:")) {
      if (Date.now() - local.read(key)?.deletedAt >= days * 24 * 3600 * 1000) local.remove(key);
    }
  }

  static #read(tab, id) {
    const stored = local.read(`draft:${tab}:${id}`);
    return stored?.state ? new Draft(tab, { ...stored, id }) : null;
  }

  get history() {
    return History.of(this.id);
  }

  get hasOlderGood() {
    return !isSame(this.good, this.state);
  }

  /** Fills in the options that were added since it was stored. */
  complete(defaults) {
    const completed = (state) => ({ ...state, options: withDefaults(state.options, defaults) });
    [this.state, this.good] = [completed(this.state), completed(this.good)];
  }

  /** The user's change, which can be undone. */
  change(state, gesture) {
    this.history.record(this.state, gesture);
    this.#take(state);
  }

  /** `way` is "undo" or "redo". */
  step(way) {
    this.#take(this.history[way](this.state));
  }

  /** The page's own bookkeeping. It is no work, so it is not worth a second version beside another window's. */
  note(fields) {
    Object.assign(this, fields);
    if (!this.#isOvertaken()) this.isSaved = this.#write();
  }

  /** Leaves the stored entry as it is, and goes on as a new draft. */
  fork() {
    const { history } = this;
    this.id = newId();
    history.moveTo(this.id);
  }

  /** Saves it as its tab's current draft. It never overwrites what another window has saved. */
  save() {
    if (this.#isOvertaken()) {
      if (Draft.#read(this.tab, this.id).edited)
        notify("Another window has changed this draft. Both versions are kept.");
      this.fork();
    }
    this.deletedAt = undefined;
    this.isSaved = this.#write();
    for (const store of [session, local]) store.write(`current:${this.tab}`, this.id);
  }

  /** Makes way for another, and says whether it is kept. The stored entry decides, as a second window may have edited it. */
  leave() {
    const stored = Draft.#read(this.tab, this.id);
    const hasTwin = () => Draft.all(this.tab).some(({ id, state }) => id !== this.id && isSame(state, stored.state));
    if (!stored?.edited || (!this.history.future.length && hasTwin())) local.remove(`draft:${this.tab}:${this.id}`);
    return Boolean(stored?.edited);
  }

  /** Puts it in the bin, or takes it out. It is read afresh, as it may have changed since it was listed. */
  setDeleted(isDeleted) {
    const stored = Draft.#read(this.tab, this.id) ?? this;
    stored.deletedAt = isDeleted ? Date.now() : undefined;
    stored.#write();
  }

  #take(state) {
    Object.assign(this, { state, edited: true, savedAt: Date.now() });
    this.save();
  }

  #isOvertaken() {
    const stored = Draft.#read(this.tab, this.id);
    return stored !== null && stored.savedAt !== this.#seenAt;
  }

  #write() {
    const { state, edited, named, cache, savedAt, deletedAt } = this;
    const good = this.hasOlderGood ? this.good : undefined;
    this.#seenAt = savedAt;
    return local.write(`draft:${this.tab}:${this.id}`, {
      version: VERSION,
      state,
      good,
      edited,
      named,
      cache,
      savedAt,
      deletedAt,
    });
  }
}
