// Checks a grammar before it is run. A check answers 200 whatever the mistakes, so a broken edit is no failed request.

import { postJson } from "./api.js";

// A growth grammar's check grows it under several seeds, which would take longer than the picture does.
const BRIEF = { max_growth_work: 200_000 };

export class Checker {
  #last = {};
  #kind;

  constructor(kind) {
    this.#kind = kind;
  }

  /**
   * The check's answer, with `otherKind` if the grammar belongs in another tab, and `mayBeEndless` if it has no
   * `iterations` and was still growing. It is not asked for again when only the seed has changed.
   */
  async check(request, signal) {
    const question = JSON.stringify(request);
    if (question !== this.#last.question) this.#last = { question, answer: await this.#ask(request, signal) };
    return this.#last.answer;
  }

  async #ask(request, signal) {
    if (!request.grammar.trim()) return refusal("The grammar is empty.", "Write a rule: `a -> b | c`.");
    const answer = await postJson("v1/grammars/check", { ...request, limits: BRIEF }, signal);
    if (answer.kind !== this.#kind) {
      const hint = `If it is meant for this tab, write \`kind: ${this.#kind}\` at its top.`;
      return { ...refusal(`This is read as a ${answer.kind} grammar.`, hint), otherKind: answer.kind };
    }
    const cutShort = ({ code, message }) => code === "too-large" && message.includes("max_growth_work");
    const mayBeEndless = answer.diagnostics.some(({ code, hint }) => code === "too-large" && hint.startsWith("Set"));
    return { ...answer, mayBeEndless, diagnostics: answer.diagnostics.filter((found) => !cutShort(found)) };
  }
}

function refusal(message, hint) {
  const found = { severity: "error", line: 1, column: 1, message, hint };
  return { valid: false, params: [], analysis: null, diagnostics: [found] };
}
