// Places in a text, and edits of it. The service counts characters, where JavaScript counts UTF-16 units.

const LEAST_LIKENESS = 0.65;

/** The offset of a line and a column, both from 1. */
export function offsetOf(text, line, column) {
  const lines = text.split("\n");
  const before = lines.slice(0, line - 1).reduce((sum, one) => sum + one.length + 1, 0);
  return before + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
}

/** A remedy's place is in the text as the service reads it: with one spelling for line ends and accents. */
export function remedied(source, { line, column, length, text }) {
  const normal = source
    .replace(/^\ufeff+/, "")
    .replace(/\r\r?\n|[\r\x85\u2028\u2029]/g, "\n")
    .normalize("NFC");
  const start = offsetOf(normal, line, column);
  return normal.slice(0, start) + text + [...normal.slice(start)].slice(length).join("");
}

/** `[head, tail]`: how many items two strings or lists share at their start, and then at their end. */
export function sharedEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && one[head] === other[head]) head++;
  while (tail < most - head && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return [head, tail];
}

/** Whether one edit has put another grammar in a grammar's place. Typing, deleting or renaming never does. */
export function isAnotherText(before, after) {
  const [head, tail] = sharedEnds(before, after);
  if (head + tail >= Math.max(before.length, after.length) - 1) return false; // One keystroke.
  const [old, fresh] = [before, after].map(tellingLines);
  const [oldText, freshText] = [old.join("\n"), fresh.join("\n")];
  const isLocal = 2 * sharedEnds(oldText, freshText).reduce((a, b) => a + b) >= oldText.length;
  const known = new Set(old);
  const keepsLines = 2 * fresh.filter((line) => known.has(line)).length >= Math.min(old.length, fresh.length);
  return !isLocal && !keepsLines && likeness(oldText, freshText) < LEAST_LIKENESS;
}

/** Without comments, `kind:` and lone brackets, which any two grammars may share. */
function tellingLines(text) {
  const lines = text.split("\n").map((line) => line.trim());
  return lines.filter((line) => !/^(#|kind\s*:|[{}[\],\s]*$)/.test(line));
}

/** Dice's coefficient of two texts' words, each weighed by its length. */
function likeness(one, other) {
  const [ours, theirs] = [one, other].map((text) => new Set(text.split(/\s+/)));
  const weight = (words) => [...words].reduce((sum, word) => sum + word.length, 0);
  return (2 * weight([...ours].filter((word) => theirs.has(word)))) / (weight(ours) + weight(theirs));
}
