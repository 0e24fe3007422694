// What a request adds to its grammar: dropped tables, a dropped translation, and the picks that are drawn again.

import { h, icon, keyed, named, stemOf, textOf } from "../kit.js";

/** Takes .csv and .po files before the page opens them as grammars. */
export function takeAdditions(frame) {
  const ondrop = (event) => {
    const file = event.dataTransfer?.files[0];
    if (!/\.(csv|tsv|po)$/i.test(file?.name)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    document.body.classList.remove("dropping");
    frame.attempt(async () => {
      if (/po$/i.test(file.name)) return frame.setOptions({ translation: await textOf(file), locale: "" });
      const rule = ruleUnder(event, frame.state.source, stemOf(file.name));
      if (!rule) throw new Error("Drop a table on its rule: a line in the editor, or a pick.");
      frame.setOptions({ tables: { ...frame.options.tables, [rule]: await textOf(file) } });
    });
  };
  addEventListener("drop", ondrop, { capture: true, signal: frame.signal });
}

/** That of the pick or the line under the pointer, or else the one that the file is named for. */
function ruleUnder({ target, clientY }, source, stem) {
  const ruleOf = (line) => /^([^\s(:#|"]+).*(?:->|→|=>|::=)/.exec(line)?.[1];
  const rules = source.split("\n").map(ruleOf);
  const rows = target.closest?.(".editor")?.querySelector(".editor-copy").children ?? [];
  const line = [...rows].findLastIndex((row) => row.getBoundingClientRect().top <= clientY);
  return (
    target.closest?.("[data-rule]")?.dataset.rule ??
    rules.slice(0, line + 1).findLast(Boolean) ??
    rules.find((rule) => rule && [rule, `${rule}s`].includes(stem.split(".")[0]))
  );
}

/** A button for each, which takes it out. */
export function additionsBar(frame) {
  const chip = (field, words, changes) =>
    named(
      h("span", h("button.pin.held", { onclick: () => frame.setOptions(changes()) }, words, icon("close"))),
      words,
      field,
    );
  const without = (option, rule) => () => ({
    [option]: Object.fromEntries(Object.entries(frame.options[option]).filter(([name]) => name !== rule)),
  });
  return keyed(
    "div.pins",
    () => [Object.keys(frame.options.tables), Object.keys(frame.options.redraw), Boolean(frame.options.translation)],
    ([tables, redrawn, isTranslated]) => [
      tables.map((rule) => chip(`rules.${rule}`, `Table for ${rule}`, without("tables", rule))),
      redrawn.map((rule) => chip(`redraw.${rule}`, `Another ${rule}`, without("redraw", rule))),
      isTranslated && chip("translation", "Your translation", () => ({ translation: "" })),
    ],
  );
}
