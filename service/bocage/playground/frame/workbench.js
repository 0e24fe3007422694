// One tab at work on one draft. Every change goes through here, so that each is saved, can be undone, and gets its result.

import { updateBindings } from "./binding.js";
import { fill, h } from "./dom.js";
import { isSame } from "./drafts.js";
import { clearComplaints } from "./fields.js";
import { getFile, putFile } from "./files.js";
import { Grammar } from "./grammar.js";
import { notify } from "./notices.js";
import { explainTask } from "./refusals.js";
import { Result } from "./result.js";
import { Status } from "./status.js";
import { draftBar, resultBar } from "./toolbar.js";
import { grammarDraft } from "./uploads.js";

const DRAGGING_PAUSE = 40;

export class Workbench {
  #life = new AbortController();
  signal = this.#life.signal;
  #stage = h("div.stage");
  #controls = h("div.own-controls");
  #tools = h("div.toolbar");
  #source;
  #replace;

  /** `replace(draft)` puts another draft in this one's place. */
  constructor(tab, draft, replace) {
    draft.complete(tab.options);
    Object.assign(this, { tab, draft, status: new Status(tab.help) });
    this.#replace = replace;
    this.grammar = tab.kind ? new Grammar(this) : null;
    this.result = new Result(this);
    const controls = h("div.controls", this.grammar?.parameters, this.#controls);
    this.#source = h(
      "section.source",
      { "aria-label": "Source" },
      draftBar(this),
      this.grammar?.editor.element,
      controls,
    );
    const result = h(
      "section.result",
      { "aria-label": "Result" },
      this.#tools,
      h("div.stage-frame", this.#stage),
      this.status.element,
    );
    this.element = h("div.workbench", this.#source, result);
  }

  /** Called once the element is in the page, so that the tab can measure its stage. */
  start() {
    this.view = this.tab.mount(this.#frame());
    fill(this.#tools, resultBar(this));
    this.update();
    this.result.refresh();
  }

  stop() {
    this.#life.abort();
    this.element.remove();
  }

  /** Opens the draft that `make()` gives. This one is kept. */
  open(make) {
    return this.attempt(async () => {
      const draft = await make();
      if (!this.signal.aborted) this.#replace(draft);
    });
  }

  takeFile(file, ...more) {
    if (more.length && !this.tab.takesSeveral) notify(`One file at a time: this is ${file.name}.`);
    return this.view.takeFile
      ? this.attempt(() => this.view.takeFile(file, ...more))
      : this.open(() => grammarDraft(this.tab, file));
  }

  /** Runs a task that is no part of the result. If it fails, the result is as true as it was. */
  async attempt(task) {
    this.status.setTask(null);
    try {
      await task();
    } catch (error) {
      if (error instanceof TypeError || error instanceof ReferenceError) reportError(error);
      if (!this.signal.aborted) this.status.setTask(explainTask(error, this, () => this.attempt(task)));
    }
  }

  /** The user's change. `how` is as tabs/index.js describes it. */
  change(changes, { refresh = true, merge = false, keep = false, isRemedy = false, wait = DRAGGING_PAUSE } = {}) {
    if (this.signal.aborted) return; // A file was still being read when another draft was opened.
    const before = this.draft.state;
    let after = { ...before, ...changes };
    if (isSame(before, after)) return clearComplaints(this.element, { ownOnly: true });
    const isAnother =
      after.source !== before.source && !isRemedy && this.grammar.isReplaced(before.source, after.source);
    if (isAnother) after = this.#forAnotherGrammar(after);
    after.options = { ...after.options, ...this.tab.revise?.(before, after) };
    if ((keep || isAnother) && this.draft.edited) {
      this.draft.fork();
      notify("What you had is kept among your drafts, and Undo brings it back.");
    }
    this.draft.change(after, merge && !isAnother && document.activeElement);
    this.#changed(refresh, wait);
  }

  /** `way` is "undo" or "redo". */
  step(way) {
    if (!this.draft.history[way === "undo" ? "past" : "future"].length) return;
    this.draft.step(way);
    this.#changed(true, DRAGGING_PAUSE);
  }

  goBackTo(state) {
    this.draft.change({ ...state, name: this.draft.state.name });
    this.#changed(true, 0);
  }

  /** Brings every control into step with the state. */
  update() {
    this.#source.classList.toggle("plain", !this.grammar?.isIn(this.draft.state));
    updateBindings(this.element);
  }

  #changed(refresh, wait) {
    this.status.setTask(null);
    clearComplaints(this.element, { ownOnly: true });
    if (refresh) this.result.refresh(wait);
    else this.result.keepUp();
    this.update();
  }

  /** Parameters, pins and the like were set for the grammar that has gone. So was its name, unless the user chose that. */
  #forAnotherGrammar(state) {
    const { options, ofGrammar = [] } = this.tab;
    const name = this.draft.named ? state.name : "untitled";
    const usual = { ...options, ...this.tab.optionsFor?.({ name }) };
    const reset = Object.fromEntries(ofGrammar.map((option) => [option, usual[option]]));
    return { ...state, name, params: {}, options: { ...state.options, ...reset } };
  }

  /** @returns {import("../tabs/index.js").Frame} */
  #frame() {
    const { draft } = this;
    const withOptions = (changes) => ({ options: { ...draft.state.options, ...changes } });
    const setOptions = (changes, how) => this.change(withOptions(changes), how);
    const cacheId = (key) => `cache-${hashOf(key)}`;
    return {
      get state() {
        return draft.state;
      },
      get options() {
        return draft.state.options;
      },
      stage: this.#stage,
      controls: this.#controls,
      signal: this.signal,
      setOptions,
      option: (name, always) => ({
        value: () => draft.state.options[name],
        onchange: (value, how) => setOptions({ [name]: value }, { ...how, ...always }),
      }),
      change: (changes, how) => this.change(changes, how),
      correct: (changes) => draft.note({ state: { ...draft.state, ...withOptions(changes) } }),
      update: () => this.update(),
      refresh: () => this.result.refresh(),
      attempt: (task) => this.attempt(task),
      takeFile: (file) => this.takeFile(file),
      reveal: (line, column) => this.grammar.editor.reveal(line, column),
      remember: (key, value) => {
        if (draft.cache !== cacheId(key)) draft.note({ cache: cacheId(key) });
        return putFile(cacheId(key), { key, value });
      },
      recall: (key) => getFile(cacheId(key)).then((kept) => (kept?.key === key ? kept.value : null)),
    };
  }
}

/** FNV-1a. `crypto.subtle` needs a secure context, and a collision costs only a miss. */
function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}
