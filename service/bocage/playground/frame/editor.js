// The editor is a real textarea, with clear text, over a coloured copy. So undo, selection, input methods and the Tab
// key are all the browser's own.

import { counted, fill, h } from "./dom.js";
import { highlight } from "./highlight.js";

const MOST_LISTED = 50;

export class Editor {
  #lines = [];
  #marked = [];
  #copy = h("div.editor-copy", { "aria-hidden": true });
  #list = h("div.diagnostics", { role: "status" });
  #box = h("textarea", {
    "aria-label": "Grammar",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
  });

  constructor(source, onedit) {
    this.element = h("div.editor", h("div.editor-scroll", h("div.editor-page", this.#copy, this.#box)), this.#list);
    this.#box.value = source;
    this.#box.setSelectionRange(0, 0);
    this.#box.addEventListener("input", () => {
      this.#paint();
      onedit(this.#box.value);
    });
    this.#paint();
  }

  /** Marks each diagnostic at its place, and lists them under the text. */
  setDiagnostics(diagnostics) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const listed = [...errors, ...diagnostics.filter(({ severity }) => severity !== "error")].slice(0, MOST_LISTED);
    for (const row of this.#marked) draw(row, row.textContent);
    this.#marked = [];
    for (const line of new Set(listed.map((found) => found.line))) {
      const row = this.#copy.children[line - 1];
      if (row) this.#marked.push(draw(row, row.textContent, listed.find((found) => found.line === line)));
    }
    this.#box.setAttribute("aria-invalid", errors.length > 0);
    const unlisted = diagnostics.length - listed.length;
    fill(
      this.#list,
      listed.length ? listed.map((found) => this.#entry(found)) : h("p.sound", "No mistakes"),
      unlisted > 0 && h("p", `And ${counted(unlisted, "other")}.`),
    );
  }

  /** Puts the caret at a place. Columns count characters, as the service does, and not UTF-16 units. */
  reveal(line, column = 1) {
    const row = this.#copy.children[line - 1];
    if (!row) return;
    const before = this.#lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const caret = before + offsetOf(this.#lines[line - 1], column);
    this.#box.setSelectionRange(caret, caret);
    this.#box.focus({ preventScroll: true });
    row.scrollIntoView({ block: "center" });
    row.animate({ background: ["var(--gorse-soft)", "var(--gorse-soft)", "transparent"] }, 1800);
  }

  #entry({ severity, line, column, message, hint }) {
    return h(
      `button.diagnostic.${severity}`,
      { onclick: () => this.reveal(line, column) },
      h("span.place", `${line}:${column}`),
      h("span", withCode(message), " ", h("span.muted", withCode(hint))),
    );
  }

  /** Redraws only the lines between the first and the last that changed. */
  #paint() {
    const [old, lines] = [this.#lines, this.#box.value.split("\n")];
    const shared = Math.min(old.length, lines.length);
    let [head, tail] = [0, 0];
    while (head < shared && old[head] === lines[head]) head++;
    while (tail < shared - head && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
    const rows = [...this.#copy.children];
    for (const row of rows.slice(head, old.length - tail)) row.remove();
    const fresh = lines.slice(head, lines.length - tail).map((line) => draw(h("div"), line));
    this.#copy.insertBefore(fill(document.createDocumentFragment(), fresh), rows[old.length - tail] ?? null);
    this.#lines = lines;
  }
}

/** The service's messages put names in backticks. */
export function withCode(message = "") {
  return message.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? h("code", piece) : piece));
}

function draw(row, line, diagnostic) {
  const [start, end] = diagnostic ? wordAt(line, diagnostic.column) : [0, 0];
  const spans = [];
  let at = 0;
  for (const [kind, text] of highlight(line)) {
    const [from, to] = [start, end].map((offset) => Math.max(offset - at, 0));
    const parts = [text.slice(0, from), text.slice(from, to) && h("mark", text.slice(from, to)), text.slice(to)];
    spans.push(kind === "plain" ? parts.filter(Boolean) : h(`span.is-${kind}`, parts.filter(Boolean)));
    at += text.length;
  }
  row.className = diagnostic?.severity ?? "";
  return fill(row, spans);
}

/** The word that starts at a column or, past the end of the line, its last character. */
function wordAt(line, column) {
  const start = Math.min(offsetOf(line, column), line.length - ([...line].at(-1)?.length ?? 0));
  return [start, start + /^(?:[\p{L}\p{M}\p{N}_]+|.?)/u.exec(line.slice(start))[0].length];
}

function offsetOf(line, column) {
  return [...line].slice(0, column - 1).join("").length;
}
