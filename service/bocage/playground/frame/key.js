// The API key, for a service that wants one. It lasts as long as the browser's tab, and is in no draft, link or command.

import { h } from "./dom.js";
import { openDialog } from "./notices.js";
import { session } from "./storage.js";

let asking = null;

export function storedKey() {
  return session.read("key");
}

/** Whether a key was given. Calls that are refused together share one question. */
export function askForKey({ refused }) {
  asking ??= new Promise((resolve) => {
    const box = h("input", { type: "password", required: true, autofocus: true, "aria-label": "API key" });
    box.pattern = String.raw`\s*[!-~]+\s*`; // What a header can hold.
    const onsubmit = (event) => {
      event.preventDefault();
      session.write("key", box.value.trim());
      dialog.close("given");
    };
    const dialog = openDialog(
      { title: "This service needs a key" },
      refused && h("p.refusal", { role: "alert" }, "That key was not accepted."),
      h("p", "Ask whoever runs it for an API key. It is kept until you close this tab, and is never put in a link."),
      h("form.row", { onsubmit }, box, h("button.primary", "Use this key")),
    );
    dialog.addEventListener("close", () => {
      asking = null;
      resolve(dialog.returnValue === "given");
    });
  });
  return asking;
}
