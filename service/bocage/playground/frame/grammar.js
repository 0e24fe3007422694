// A draft's grammar: its editor, its parameters and its check. A check answers 200 whatever the mistakes, so a broken
// edit is no failed request.

import { TABS } from "../tabs/index.js";
import { postJson } from "./api.js";
import { Draft } from "./drafts.js";
import { Editor } from "./editor.js";
import { highlight } from "./highlight.js";
import { writeLink } from "./link.js";
import { allowed, parameters } from "./parameters.js";
import { keepNewest } from "./storage.js";
import { isAnotherText } from "./text.js";

// A growth grammar's check grows it under several seeds, which would take longer than the picture does.
const BRIEF = { max_growth_work: 200_000 };
const MOST_KEPT_ANSWERS = 6;
const TYPING_PAUSE = 250;

export class Grammar {
  #bench;
  #answers = new Map();
  #declared = null;
  #diagnostics = [];
  #lastText;

  constructor(bench) {
    const { draft } = (this.#bench = bench);
    const onedit = (source, how) => bench.change({ source }, { ...how, wait: how?.merge ? TYPING_PAUSE : 0 });
    this.#lastText = draft.state.source;
    this.editor = new Editor({ label: "Grammar", name: "grammar", value: () => draft.state.source, highlight, onedit });
    this.parameters = parameters(
      () => this.#declared ?? [],
      () => draft.state.params,
      (params, how) => bench.change({ params }, how),
    );
  }

  /** A tab may have a grammar only some of the time. */
  isIn(state) {
    return this.#bench.tab.hasGrammar?.(state) ?? true;
  }

  /** Whether an edit puts another grammar in this one's place. Cutting it all, and pasting it back, does not. */
  isReplaced(before, after) {
    if (before.trim()) this.#lastText = before;
    return Boolean(after.trim() && this.#lastText.trim()) && isAnotherText(this.#lastText, after);
  }

  /**
   * `{fields, check}`: the request's `grammar` and `params`, and the check's answer. If only the tab's `extra` fields
   * fail it, it passes, since the request's own refusal will say which of them is at fault.
   */
  async check({ source: grammar, params: given }, extra = {}, signal) {
    const fieldsUnder = (declared) => ({ grammar, params: declared ? allowed(declared, given) : given });
    const { params: declared } = await this.#ask({ ...fieldsUnder(this.#declared), ...extra }, signal);
    const fields = fieldsUnder(declared);
    const check = await this.#ask({ ...fields, ...extra }, signal); // It is a new question only if a `let` has changed.
    return { fields, check: check.valid ? check : await this.#ask(fields, signal) };
  }

  /** Shows what the check says of the present text. */
  report({ params, diagnostics }) {
    this.#declared = params;
    this.editor.setDiagnostics((this.#diagnostics = diagnostics));
    this.#bench.update();
  }

  /** Lists a result's warnings beside the check's, and gives those that the check did not have. */
  addWarnings(warnings) {
    const isKnown = (one) =>
      this.#diagnostics.some((other) => ["code", "line", "column"].every((key) => one[key] === other[key]));
    const fresh = warnings.filter((warning) => !isKnown(warning));
    this.editor.setDiagnostics((this.#diagnostics = [...this.#diagnostics, ...fresh.filter(({ line }) => line)]));
    return fresh;
  }

  /** The action that opens it in the tab for its kind. */
  moveTo(kind) {
    const { id, title, load } = TABS.find((tab) => tab.kind === kind);
    const apply = async () => {
      const { name, source, seed } = this.#bench.draft.state;
      location.assign(
        await writeLink(id, Draft.fresh({ id, ...(await load()).default }, { name, source, seed }).state),
      );
    };
    return { title: `Open it in ${title}`, apply };
  }

  async #ask(request, signal) {
    if (!request.grammar.trim()) return refusal("The grammar is empty.", "Write a rule: `a -> b | c`.");
    const question = JSON.stringify(request);
    const answer =
      this.#answers.get(question) ?? (await postJson("v1/grammars/check", { ...request, limits: BRIEF }, signal));
    keepNewest(this.#answers, question, answer, MOST_KEPT_ANSWERS);

    const { kind } = this.#bench.tab;
    if (answer.kind !== kind) {
      const hint = `If it is meant for this tab, write \`kind: ${kind}\` at its top.`;
      return { ...refusal(`This is read as a ${answer.kind} grammar.`, hint), otherKind: answer.kind };
    }
    // That it is too large for so brief a check is no fault of the grammar's.
    const cutShort = answer.diagnostics.find(({ severity, code }) => severity === "warning" && code === "too-large");
    return { ...answer, cutShort, diagnostics: answer.diagnostics.filter((found) => found !== cutShort) };
  }
}

function refusal(message, hint) {
  const found = { severity: "error", line: 1, column: 1, message, hint };
  return { valid: false, params: [], analysis: null, diagnostics: [found] };
}
