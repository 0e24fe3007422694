// One tab at work on one draft: its editor and controls, its stage, and the loop from a change to a new result.

import { TABS } from "../tabs/index.js";
import { ApiError, pause } from "./api.js";
import { Checker } from "./checker.js";
import { counted, fill, h, icon } from "./dom.js";
import { Editor, withCode } from "./editor.js";
import { fileDraft, takeDrops } from "./files.js";
import { openLibrary, starterDraft } from "./gallery.js";
import { withDefaults, writeLink } from "./link.js";
import { notify } from "./notices.js";
import { Parameters } from "./parameters.js";
import { toolbar } from "./toolbar.js";

const TYPING_PAUSE = 250;
const DRAGGING_PAUSE = 40;
const LONG_WAIT = 4000;
const SLOW = "Still working. A service that has just started is warming up, and its very first start takes minutes.";

export class Workbench {
  #stage = h("div.stage");
  #banner = h("div.banner", { role: "status" });
  #edited = h("span.chip", "your draft");
  #life = new AbortController();
  #run = new AbortController();
  #shown = false;
  #editor;
  #parameters;
  #checker;
  #replace;

  /** `replace(draft)` puts another draft in this one's place. */
  constructor(tab, draft, replace) {
    Object.assign(this, { tab, draft });
    this.#replace = replace;
    draft.state.options = withDefaults(draft.state.options, tab.options);
    if (tab.kind) {
      this.#editor = new Editor(draft.state.source, (source) => this.#edit(source));
      this.#parameters = new Parameters(draft, (params) => this.change({ params }, DRAGGING_PAUSE));
      this.#checker = new Checker(tab.kind);
      takeDrops(this.#editor.element, (file) => this.open(fileDraft(tab, file)));
    }
    this.controls = h("div.own-controls");
    this.tools = h("div.toolbar");
    this.#edited.hidden = !draft.edited;
    const library = [icon("book"), tab.kind ? "Library" : "Drafts"];
    this.element = h(
      "div.workbench",
      h(
        tab.kind ? "section.source" : "section.source.plain",
        { "aria-label": "Source" },
        h(
          "div.toolbar",
          h("h2", draft.state.name || tab.title),
          this.#edited,
          tab.kind && h("button.new", { onclick: () => this.open(starterDraft(tab)) }, icon("plus"), h("span.wordy", "New")),
          h("button.library", { onclick: () => openLibrary(this) }, library),
        ),
        this.#editor?.element,
        h("div.controls", this.#parameters?.element, this.controls),
      ),
      h("section.result", { "aria-label": "Result" }, this.tools, h("div.stage-frame", this.#stage, this.#banner)),
    );
  }

  /** Called once the element is in the page, so that the tab can measure its stage. */
  start() {
    this.view = this.tab.mount({
      state: this.draft.state,
      stage: this.#stage,
      controls: this.controls,
      signal: this.#life.signal,
      setOptions: (changes, how) => this.#setOptions(changes, how),
      keepDraft: () => this.#keepDraft(),
      refresh: () => this.refresh(),
      request: () => this.request(),
      fail: (error) => this.fail(error),
      reveal: (line, column) => this.#editor?.reveal(line, column),
    });
    fill(this.tools, toolbar(this));
    this.refresh();
  }

  stop() {
    this.#run.abort();
    this.#life.abort();
    this.element.remove();
  }

  /** Opens another draft, or the promise of one. */
  async open(draft) {
    try {
      this.#replace(await draft);
    } catch (error) {
      this.fail(error);
    }
  }

  change(changes, wait = 0) {
    this.draft.change(changes);
    this.refresh(wait);
  }

  request() {
    const seeded = this.tab.seeded === false ? {} : { seed: this.draft.state.seed };
    return { ...this.#grammar(), ...seeded, ...this.view.fields?.() };
  }

  /** Cancels what is running and, after a wait that a further change may cut short, brings the result up to date. */
  async refresh(wait = 0) {
    this.#run.abort();
    const { signal } = (this.#run = new AbortController());
    const slow = setTimeout(() => signal.aborted || !this.tab.kind || this.#say("waiting", SLOW), wait + LONG_WAIT);
    this.element.setAttribute("aria-busy", true);
    try {
      await pause(wait, signal);
      const started = performance.now();
      if (this.tab.kind && !(await this.#passesCheck(signal))) return;
      this.#say(null);
      await this.view.show(this.request(), signal);
      signal.throwIfAborted();
      this.#shown = true;
      if (this.#banner.querySelector(".waiting")) this.#say(null);
      performance.measure("refresh", { start: started });
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    } finally {
      clearTimeout(slow);
      if (!signal.aborted) this.element.setAttribute("aria-busy", false);
    }
  }

  fail(error) {
    if (error.name === "AbortError") return;
    if (error instanceof TypeError || error instanceof ReferenceError) reportError(error); // A bug of the page's own.
    if (error.diagnostics?.length && this.#editor) return this.#showMistakes(error.diagnostics);
    const title = error instanceof ApiError && error.problem.title;
    const passing = [0, 401, 429, 502, 503, 504].includes(error.status);
    this.#say(
      passing ? "waiting" : "error",
      [title && h("strong", `${title}. `), withCode(error.message)],
      passing && h("button", { onclick: () => this.refresh() }, "Try again"),
    );
  }

  #edit(source) {
    this.#edited.hidden = false;
    this.draft.change({ source }, { edited: true });
    this.refresh(TYPING_PAUSE);
  }

  #setOptions(changes, { refresh = true } = {}) {
    // Where there is no grammar, the options are the user's work.
    this.draft.change({ options: { ...this.draft.state.options, ...changes } }, { edited: !this.tab.kind });
    this.#edited.hidden = !this.draft.edited;
    if (refresh) this.refresh(DRAGGING_PAUSE);
  }

  #keepDraft() {
    this.draft.fork();
    notify("What you had is kept, under Drafts.");
  }

  #grammar() {
    return this.tab.kind ? { grammar: this.draft.state.source, params: this.#parameters.values() } : {};
  }

  async #passesCheck(signal) {
    const check = () => this.#checker.check({ ...this.#grammar(), ...this.view.checkFields?.() }, signal);
    this.#parameters.declare((await check()).params);
    const answer = await check(); // It is asked afresh only if the edit has changed which values the grammar takes.
    signal.throwIfAborted();
    this.view.checked?.(answer);
    if (answer.valid) this.#editor.setDiagnostics(answer.diagnostics);
    else await this.#explain(answer, signal);
    return answer.valid;
  }

  /** A check may fail though the grammar has no mistake: it is in the wrong tab, or an option no longer fits it. */
  async #explain(answer, signal) {
    const misfit = answer.otherKind ? this.#wrongTab(answer) : await this.view.misfit?.(answer, signal);
    signal.throwIfAborted();
    if (!misfit) return this.#showMistakes(answer.diagnostics);
    this.#editor.setDiagnostics(misfit.diagnostics);
    this.#say("warning", withCode(misfit.message), h("button", { onclick: misfit.onclick }, misfit.remedy));
  }

  #wrongTab({ otherKind, diagnostics }) {
    const { id, title, load } = TABS.find(({ kind }) => kind === otherKind);
    const onclick = async () => {
      const { source, seed } = this.draft.state;
      location.assign(await writeLink(id, { name: "untitled", source, seed, options: (await load()).default.fresh }));
    };
    return { message: `This grammar is for the ${title} tab.`, remedy: `Open it in ${title}`, onclick, diagnostics };
  }

  #showMistakes(diagnostics) {
    this.#editor.setDiagnostics(diagnostics);
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const { line, column } = errors[0] ?? diagnostics[0];
    this.#say(
      "error",
      [h("strong", `${counted(errors.length, "mistake")} to mend. `), this.#shown && "This is the last good result."],
      h("button", { onclick: () => this.#editor.reveal(line, column) }, `Go to line ${line}`),
    );
  }

  #say(tone, message, action) {
    fill(this.#banner, tone && h(`div.${tone}`, h("p", message), action));
  }
}
