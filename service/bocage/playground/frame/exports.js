// The downloads and their curl commands. Each is of what the stage shows, and says so if that is out of date.

import { bodyOf, send, warningsOf } from "./api.js";
import { only } from "./binding.js";
import { curlCommand } from "./curl.js";
import { h, icon, saveFile, withCode } from "./dom.js";
import { copy, notify } from "./notices.js";

const OUT_OF_DATE = "These are of the last good result, and not of what you have now.";

export function exportMenu(bench) {
  const { tab, view, draft, grammar } = bench;
  const closing = (task) => () => {
    close();
    bench.attempt(task);
  };
  const saver = (label, extension, task) =>
    h(
      "button.quiet.save",
      { onclick: closing(task), "aria-label": `Download ${label}` },
      label,
      h("code", `.${extension}`),
    );
  const row = (format) => {
    const copyCurl = async () => copy(curlCommand(...(await exportOf(bench, format))), "Command");
    const curl = { onclick: closing(copyCurl), "aria-label": `Copy as curl: ${format.label}` };
    const item = h(
      "li",
      saver(format.label, format.extension ?? format.format, () => download(bench, format)),
      h("button.quiet.curl", curl, icon("terminal"), "Copy as curl"),
    );
    return only(() => view.offers?.(format.format) !== false, item);
  };
  const saveSource = () => {
    const { name, source } = draft.state;
    saveFile(new Blob([source]), `${slugOf(name) || tab.id}.${/^\s*\{/.test(source) ? "json" : "grammar"}`);
  };
  const source = only(() => grammar?.isIn(draft.state), h("li", saver("The grammar", "grammar", saveSource)));

  const summary = h("summary.button", icon("download"), h("span.wordy", "Export"));
  const menu = h("details.menu", summary, h("ul", h("li.outdated.warning", OUT_OF_DATE), tab.formats.map(row), source));
  const close = () => {
    menu.open = false;
    summary.focus();
  };
  menu.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget && !menu.contains(relatedTarget)) menu.open = false;
  });
  menu.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  return menu;
}

async function download(bench, format) {
  const [call, filename] = await exportOf(bench, format);
  bench.status.setTask({ tone: "waiting", words: `Making ${filename}…` });
  const response = await send(call);
  saveFile(await bodyOf(response, "blob"), filename);
  const [warning] = warningsOf(response).filter(
    ({ message }) => !bench.element.textContent.includes(message.replaceAll("`", "")),
  );
  bench.status.setTask(
    warning && { tone: "warning", words: withCode(`${filename}: ${warning.message} ${warning.hint}`) },
  );
  notify(`Saved ${filename}.`);
}

/** `[call, filename]`, such as "oak-7.glb". */
async function exportOf({ tab, view, draft, result }, { format, extension = format }) {
  const input = await result.input();
  if (!input) throw new Error("There is no result to export. Mend the input first.");
  const request = { ...input.request, format };
  const call = (await view.call?.({ ...input, request })) ?? { route: tab.route, json: request };
  const isStale = result.truth === "stale";
  const name = slugOf((draft.named ? draft : input).state.name) || slugOf(call.stem ?? "") || tab.id;
  const parts = [name, call.suffix ?? request.seed, isStale ? "last-good" : null];
  return [call, call.filename ?? `${parts.filter((part) => part != null).join("-")}.${extension}`];
}

function slugOf(name) {
  return name.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
}
