// An error as messages for the status line, each with its ways out. Only its data decides, and never its words.

import { ApiError } from "./api.js";
import { counted, h, withCode } from "./dom.js";
import { editorOf } from "./editor.js";
import { blame, controlOf, reveal } from "./fields.js";

/** Why the present input has no result. It marks the places too. `lastGood` is the state that the stage still shows. */
export function explain(error, bench, { retry, lastGood }) {
  const aside = lastGood && " This is the last good result.";
  if (!(error instanceof ApiError) || error.isTransient) return [inBrief(error, retry, aside)];
  const control = controlOf(bench.element, error.errors[0]?.field ?? "grammar");
  const editor = error.diagnostics.length > 0 && editorOf(control);
  if (editor) return [mistakes(error, editor, bench, aside)];

  const goBack = lastGood && { title: "Go back to it", apply: () => bench.goBackTo(lastGood) };
  return blame(bench.element, error).map(({ control, words }, index) => {
    const show = control && { title: "Show me", apply: () => reveal(control) };
    return {
      tone: "error",
      words: [words, !index && aside],
      actions: index ? [show] : [...error.actions, show, goBack],
    };
  });
}

/** Why a task beside the result, such as a download, has failed. */
export function explainTask(error, bench, retry) {
  if (!(error instanceof ApiError) || error.isTransient) return inBrief(error, retry);
  return { tone: "error", words: blame(bench.element, error).map(({ words }) => [words, " "]) };
}

function inBrief(error, retry, aside) {
  const words = [error.problem?.title && h("strong", `${error.problem.title}. `), withCode(error.message), aside];
  if (!error.isTransient) return { tone: "error", words, actions: error.actions };
  return {
    tone: "waiting",
    words,
    actions: [{ title: error.status === 401 ? "Enter a key" : "Try again", apply: retry }],
  };
}

function mistakes({ diagnostics, problem, actions }, editor, { grammar }, aside) {
  editor.setDiagnostics(diagnostics);
  if (problem.otherKind)
    return { tone: "warning", words: withCode(diagnostics[0].message), actions: [grammar.moveTo(problem.otherKind)] };
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const { line, column, message, remedy } = errors[0] ?? diagnostics[0];
  const summary = errors.length > 1 ? h("strong", `${counted(errors.length, "mistake")} to mend.`) : withCode(message);
  const goTo = { title: `Go to line ${line}`, apply: () => editor.reveal(line, column) };
  return {
    tone: "error",
    words: [summary, aside],
    actions: [...actions, errors.length === 1 && remedy && editor.actionOf(remedy), goTo],
  };
}
