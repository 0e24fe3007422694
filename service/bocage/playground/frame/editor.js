// The editor is a real textarea, with clear text, over a coloured copy. So selection, input methods and the Tab key are
// all the browser's own. Undo is the draft's, so that it takes back a remedy or a slider as it does typing.

import { watch } from "./binding.js";
import { counted, fill, h, withCode } from "./dom.js";
import { named } from "./fields.js";
import { offsetOf, remedied, sharedEnds } from "./text.js";

const MOST_LISTED = 50;
const editors = new WeakMap();

/** The editor whose element this is, if any. */
export const editorOf = (element) => editors.get(element);

export class Editor {
  #lines = [];
  #marked = [];
  /** The text that the diagnostics are of. */
  #checked = null;
  #copy = h("div.editor-copy", { "aria-hidden": true });
  #list = h("div.diagnostics", { role: "status" });
  #box = h("textarea", { spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off" });
  #highlight;
  #onedit;

  /** As a control of controls.js. `highlight(line)` gives a line's `[kind, text]` pieces. */
  constructor({ label, name, value, highlight = (line) => [["plain", line]], onedit }) {
    [this.#highlight, this.#onedit, this.#box.ariaLabel] = [highlight, onedit, label];
    this.element = h("div.editor", h("div.editor-scroll", h("div.editor-page", this.#copy, this.#box)), this.#list);
    editors.set(named(this.element, label, name), this);
    this.#box.addEventListener("input", ({ inputType = "" }) => {
      this.#paint();
      onedit(this.#box.value, { merge: !/Paste|Drop|Cut/.test(inputType) });
    });
    watch(this.element, value, (text) => this.#show(text));
  }

  /** Marks each diagnostic at its place, and lists them under the text. */
  setDiagnostics(diagnostics) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const listed = [...errors, ...diagnostics.filter(({ severity }) => severity !== "error")].slice(0, MOST_LISTED);
    for (const row of this.#marked) this.#draw(row, row.textContent);
    this.#marked = [];
    for (const line of new Set(listed.map((found) => found.line))) {
      const row = this.#copy.children[line - 1];
      if (row)
        this.#marked.push(
          this.#draw(
            row,
            row.textContent,
            listed.find((found) => found.line === line),
          ),
        );
    }
    this.#checked = this.#box.value;
    this.#box.ariaInvalid = errors.length > 0;
    this.#list.classList.remove("unchecked");
    const unlisted = diagnostics.length - listed.length;
    fill(
      this.#list,
      listed.length ? listed.map((found) => this.#entry(found)) : h("p.sound", "No mistakes"),
      unlisted > 0 && h("p", `And ${counted(unlisted, "other")}.`),
    );
  }

  /** The action that makes a remedy's edit. Its place means nothing once the text has changed, so then it does nothing. */
  actionOf(remedy) {
    const text = this.#checked;
    const apply = () => {
      if (this.#box.value !== text) return;
      this.#onedit(remedied(text, remedy), { isRemedy: true });
      this.reveal(remedy.line, remedy.column);
    };
    return { title: remedy.title, apply };
  }

  /** Puts the caret at a place. */
  reveal(line, column = 1) {
    const row = this.#copy.children[line - 1];
    if (!row) return;
    const caret = offsetOf(this.#box.value, line, column);
    this.element.dispatchEvent(new Event("reveal"));
    this.#box.setSelectionRange(caret, caret);
    this.#box.focus({ preventScroll: true });
    (row.querySelector("mark") ?? row).scrollIntoView({ block: "center", inline: "nearest" });
    row.animate({ background: ["var(--gorse-soft)", "var(--gorse-soft)", "transparent"] }, 1800);
  }

  /** After an undo, the caret is at the end of what has come back. */
  #show(text) {
    const before = this.#box.value;
    if (before === text && this.#lines.length) return;
    this.#box.value = text;
    const caret = this.#lines.length ? this.#box.value.length - sharedEnds(before, this.#box.value)[1] : 0;
    this.#box.setSelectionRange(caret, caret);
    this.#paint();
    if (document.activeElement !== this.#box) return;
    this.#copy.children[text.slice(0, caret).split("\n").length - 1]?.scrollIntoView({ block: "nearest" });
  }

  #entry({ severity, line, column, message, hint, remedy }) {
    const words = [
      h("span.place", `${line}:${column}`),
      h("span", withCode(message), " ", h("span.muted", withCode(hint))),
    ];
    return h(
      `div.diagnostic.${severity}`,
      h("button.goto", { onclick: () => this.reveal(line, column) }, words),
      remedy && h("button.remedy", { onclick: this.actionOf(remedy).apply }, h("span", withCode(remedy.title))),
    );
  }

  /** Redraws only the lines between the first and the last that changed. */
  #paint() {
    const [old, lines] = [this.#lines, this.#box.value.split("\n")];
    const [head, tail] = sharedEnds(old, lines);
    const rows = [...this.#copy.children];
    for (const row of rows.slice(head, old.length - tail)) row.remove();
    const fresh = lines.slice(head, lines.length - tail).map((line) => this.#draw(h("div"), line));
    this.#copy.insertBefore(fill(document.createDocumentFragment(), fresh), rows[old.length - tail] ?? null);
    this.#lines = lines;
    this.#list.classList.toggle("unchecked", this.#box.value !== this.#checked);
  }

  #draw(row, line, diagnostic) {
    const [start, end] = diagnostic ? wordAt(line, diagnostic.column) : [0, 0];
    const spans = [];
    let at = 0;
    for (const [kind, text] of this.#highlight(line)) {
      const [from, to] = [start, end].map((offset) => Math.max(offset - at, 0));
      const parts = [text.slice(0, from), text.slice(from, to) && h("mark", text.slice(from, to)), text.slice(to)];
      spans.push(kind === "plain" ? parts.filter(Boolean) : h(`span.is-${kind}`, parts.filter(Boolean)));
      at += text.length;
    }
    row.className = diagnostic?.severity ?? "";
    return fill(row, spans);
  }
}

/** The word that starts at a column or, past the end of the line, its last character. */
function wordAt(line, column) {
  const start = Math.min(offsetOf(line, 1, column), line.length - ([...line].at(-1)?.length ?? 0));
  return [start, start + /^(?:[\p{L}\p{M}\p{N}_]+|.?)/u.exec(line.slice(start))[0].length];
}
