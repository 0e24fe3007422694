// Messages and dialogs that lie over the page.

import { fill, h, iconButton } from "./dom.js";

const SECONDS_SHOWN = 3.5;
let timer;

/** A line over the masthead, which goes away by itself. */
export function notify(text) {
  const toast = document.getElementById("toast");
  fill(toast, h("p", text));
  clearTimeout(timer);
  timer = setTimeout(() => fill(toast), 1000 * SECONDS_SHOWN);
}

/** Opens a modal dialog. Its `signal` is aborted when it closes, and the focus then goes back to where it was. */
export function openDialog({ title, wide = false }, ...contents) {
  const closing = new AbortController();
  const close = iconButton("close", "Close", () => dialog.close());
  const dialog = h(
    wide ? "dialog.wide" : "dialog",
    { "aria-label": title, onmousedown: ({ target }) => target === dialog && dialog.close() },
    h("header", h("h2", title), close),
    h("div.dialog-body", contents),
  );
  dialog.addEventListener("close", () => {
    closing.abort();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return Object.assign(dialog, { signal: closing.signal });
}

/** Copies text. Browsers allow that only on HTTPS and localhost, so elsewhere the text is shown, selected. */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${what} copied.`);
  } catch {
    const box = h("textarea.copy", { readonly: true, rows: 8, autofocus: true, "aria-label": what }, text);
    openDialog({ title: what }, h("p", "Copy it from here."), box);
    box.select();
  }
}
