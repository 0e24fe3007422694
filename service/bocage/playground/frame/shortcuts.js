// Ctrl+Enter rolls a seed. Ctrl+Z and Ctrl+Shift+Z, or Ctrl+Y, step through the draft's history, wherever the focus is.

const WAYS = { historyUndo: "undo", historyRedo: "redo" };

/** `benchOf()` gives the workbench that is in view. */
export function listenForShortcuts(benchOf) {
  let typedIn = null; // A box with text that is not yet in the draft keeps the browser's own undo.
  addEventListener("input", ({ target }) => (typedIn = target.matches("[type=text], [type=number]") ? target : null));
  for (const type of ["change", "focusout"]) addEventListener(type, () => (typedIn = null));

  const take = (event, act) => {
    if (!benchOf() || document.querySelector("dialog")) return;
    event.preventDefault();
    act(benchOf());
  };
  const step = (event, way) => way && !typedIn && take(event, (bench) => bench.step(way));
  addEventListener("beforeinput", (event) => step(event, WAYS[event.inputType])); // From a menu, or a phone's keyboard.
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    if (event.key === "Enter") return take(event, ({ element }) => element.querySelector(".roll")?.click());
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", ""); // For Cyrillic, too.
    step(event, { Z: event.shiftKey ? "redo" : "undo", Y: "redo" }[letter]);
  });
}
