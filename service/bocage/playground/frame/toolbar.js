// What stands over every result: the seed, the contact sheet, the downloads and their curl commands.

import { send } from "./api.js";
import { curlCommand } from "./curl.js";
import { h, icon, saveFile } from "./dom.js";
import { openContactSheet } from "./gallery.js";
import { copy, notify } from "./notices.js";

const MOST_ROLLED = 100_000; // Short enough to say aloud. Any seed can be typed.

export function toolbar(bench) {
  return [bench.tab.seeded !== false && seedControls(bench), exportMenu(bench)];
}

function seedControls(bench) {
  const { state } = bench.draft;
  const box = h("input", { type: "text", inputmode: "numeric", value: state.seed, "aria-label": "Seed" });
  const choose = (seed) => {
    box.value = seed;
    bench.change({ seed });
  };
  box.addEventListener("change", () => {
    if (/^\s*\d+\s*$/.test(box.value) && Number.isSafeInteger(Number(box.value))) return choose(Number(box.value));
    notify("A seed is a whole number, from 0 to 9,007,199,254,740,991.");
    box.value = state.seed;
  });
  const roll = () => choose((state.seed + 1 + Math.floor(Math.random() * (MOST_ROLLED - 1))) % MOST_ROLLED);
  return [
    h("label.seed", h("span", "Seed"), box),
    h("button.primary.roll", { onclick: roll, title: "Ctrl+Enter" }, icon("dice"), "Re-roll"),
    bench.view.preview &&
      h("button", { onclick: () => openContactSheet(bench, choose) }, icon("sheet"), h("span.wordy", "Contact sheet")),
  ];
}

function exportMenu(bench) {
  const stem = bench.draft.state.name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || bench.tab.id;
  const withCall = (act, { format, extension }) => async () => {
    close();
    try {
      const request = { ...bench.request(), format };
      const call = bench.view.call ? bench.view.call(request) : { route: bench.tab.route, json: request };
      if (!call) return notify("There is nothing to export yet.");
      await act(call, call.filename ?? `${stem}${request.seed == null ? "" : `-${request.seed}`}.${extension}`);
    } catch (error) {
      bench.fail(error);
    }
  };
  const download = async (call, name) => {
    notify(`Making ${name}…`);
    saveFile(await (await send(call)).blob(), name);
  };
  const copyCurl = (call, name) => copy(curlCommand(call, name), "Command");
  const saveSource = () => {
    close();
    saveFile(new Blob([bench.draft.state.source]), `${stem}.${/^\s*\{/.test(bench.draft.state.source) ? "json" : "grammar"}`);
  };
  const saver = (label, extension, onclick) =>
    h("button.quiet.save", { onclick, "aria-label": `Download ${label}` }, label, h("code", `.${extension}`));
  const rows = bench.tab.formats.map((format) => {
    const curl = { onclick: withCall(copyCurl, format), "aria-label": `Copy as curl: ${format.label}` };
    return h(
      "li",
      saver(format.label, format.extension, withCall(download, format)),
      h("button.quiet.curl", curl, icon("terminal"), "Copy as curl"),
    );
  });
  const summary = h("summary.button", icon("download"), h("span.wordy", "Export"));
  const menu = h("details.menu", summary, h("ul", rows, bench.tab.kind && h("li", saver("The grammar", "grammar", saveSource))));
  const close = () => {
    menu.open = false;
    summary.focus();
  };
  summary.addEventListener("click", () => {
    rows.forEach((row, index) => (row.hidden = bench.view.offers?.(bench.tab.formats[index].format) === false));
  });
  menu.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget && !menu.contains(relatedTarget)) menu.open = false;
  });
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  return menu;
}
