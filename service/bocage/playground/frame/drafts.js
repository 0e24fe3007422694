// Drafts. Each has its own entry in the browser's storage, so opening something else never overwrites one.

import { notify } from "./notices.js";
import { local, session } from "./storage.js";

const FIRST_SEED = 7;

export class Draft {
  #warned = false;
  /** The `savedAt` of the stored copy, as this window last saw it. */
  #seenAt;

  /** `edited` says that it holds work of the user's own. Only such a draft is kept when another is opened. */
  constructor(tab, { state, edited = false, id = newId(), savedAt = Date.now() }) {
    Object.assign(this, { tab, id, edited, savedAt });
    this.#seenAt = savedAt;
    this.state = { name: "", source: "", seed: FIRST_SEED, params: {}, options: {}, ...state };
  }

  /** The one that this window had open, or else the one that any window had last. */
  static current(tab) {
    return Draft.#read(tab, session.read(`current:${tab}`)) ?? Draft.#read(tab, local.read(`current:${tab}`));
  }

  /** The edited drafts of a tab, the newest first. */
  static all(tab) {
    const prefix = `draft:${tab}:`;
    const keys = local.keys().filter((key) => key.startsWith(prefix));
    const drafts = keys.map((key) => Draft.#read(tab, key.slice(prefix.length))).filter((draft) => draft?.edited);
    return drafts.sort((one, other) => other.savedAt - one.savedAt);
  }

  static #read(tab, id) {
    const stored = local.read(`draft:${tab}:${id}`);
    return stored?.state ? new Draft(tab, { ...stored, id }) : null;
  }

  change(changes, { edited = false } = {}) {
    Object.assign(this.state, changes);
    this.edited ||= edited;
    this.savedAt = Date.now();
    this.save();
  }

  /** Leaves the stored copy as it is, and goes on as a new draft. */
  fork() {
    this.id = newId();
  }

  /** It never overwrites what another window has saved. */
  save() {
    const stored = Draft.#read(this.tab, this.id);
    if (stored && stored.savedAt !== this.#seenAt) {
      this.fork();
      if (stored.edited) notify("Another window has changed this draft. Both versions are kept.");
    }
    const { state, edited, savedAt } = this;
    this.#seenAt = savedAt;
    const saved = local.write(`draft:${this.tab}:${this.id}`, { state, edited, savedAt });
    for (const store of [session, local]) store.write(`current:${this.tab}`, this.id);
    if (!saved && !this.#warned) notify("The browser has no room for this draft. Copy a link to keep it.");
    this.#warned = !saved;
  }

  /** Makes way for another. The stored copy decides, since a second window may have edited it. */
  leave() {
    if (!Draft.#read(this.tab, this.id)?.edited) this.discard();
  }

  discard() {
    local.remove(`draft:${this.tab}:${this.id}`);
  }
}

function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
