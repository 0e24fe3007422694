// Colours a line of a grammar. A quote ends on its line, so each line can be read alone.

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const ARROW = "-->|->|→|=>|::=";
const MOST_CHARACTERS = 4000;

const OPENINGS = [
  ["keyword", new RegExp(String.raw`^\s*(?:let|include|pair)(?=\s)(?!\s*(?:${ARROW}))`, "u")],
  ["rule", new RegExp(String.raw`^\s*${NAME}(?=[^"#|]*?(?:${ARROW}))`, "u")],
  ["rule", /^\s*"[^"]*"(?=\s*:)/u],
  ["keyword", new RegExp(String.raw`^${NAME}(?: ${NAME})*(?=\s*:)`, "u")],
];

const TOKENS = {
  comment: String.raw`^\s*#.*|(?<=\s)#(?:\s.*|$)`,
  text: String.raw`["“](?:\\.|[^"”\\])*["”]?`,
  mark: String.raw`${ARROW}|[|\[\]]`,
  tags: String.raw`\{[^{}]*\}`,
  number: String.raw`#[\da-fA-F]{6}\b|\d+(?:\.\d+)?`,
  call: String.raw`${NAME}(?=\()`,
  plain: NAME,
};
const KINDS = Object.keys(TOKENS);
const TOKEN = new RegExp(KINDS.map((kind) => `(${TOKENS[kind]})`).join("|"), "gu");
const SLOT = /\{\{|\}\}|(\{[^{}]*\}|#[\w.]+#)/g;

/** The line as `[kind, text]` pieces, which together are the line. */
export function highlight(line) {
  if (line.length > MOST_CHARACTERS) return [["plain", line]];
  const pieces = [];
  let at = 0;
  const take = (kind, end) => {
    if (end > at) pieces.push([kind, line.slice(at, end)]);
    at = end;
  };
  const opening = OPENINGS.find(([, pattern]) => pattern.test(line));
  if (opening) take(opening[0], opening[1].exec(line)[0].length);
  TOKEN.lastIndex = at;
  for (const found of line.matchAll(TOKEN)) {
    const kind = KINDS[found.slice(1).findIndex(Boolean)];
    if (kind === "plain") continue;
    take("plain", found.index);
    for (const slot of kind === "text" ? found[0].matchAll(SLOT) : []) {
      if (!slot[1]) continue;
      take("text", found.index + slot.index);
      take("slot", at + slot[1].length);
    }
    take(kind, found.index + found[0].length);
  }
  take("plain", line.length);
  return pieces;
}
