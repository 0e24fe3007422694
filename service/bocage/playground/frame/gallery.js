// The two galleries: the library with the user's drafts, and the contact sheet of seeds.

import { getJson } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { Draft } from "./drafts.js";
import { withCode } from "./editor.js";
import { chooseFile, fileDraft } from "./files.js";
import { withDefaults } from "./link.js";
import { notify, openDialog } from "./notices.js";

const SEEDS_A_SHEET = 12;
const GIST_CHARACTERS = 160;
const PREVIEW_SEED = 7;
const PREVIEWS_AT_ONCE = 2;
const libraryPreviews = new Map();

export async function libraryDraft(tab, name) {
  const { source } = await getJson(`v1/grammars/${encodeURIComponent(name)}`);
  return new Draft(tab.id, { state: { name, source, options: { ...tab.fresh } } });
}

export function starterDraft(tab) {
  const name = tab.kind ? "untitled" : "";
  return new Draft(tab.id, { state: { name, source: tab.starter ?? "", options: { ...tab.fresh } } });
}

export async function openLibrary(bench) {
  const { tab, view } = bench;
  const shelf = h("div.gallery");
  const choose = (draft) => {
    dialog.close();
    bench.open(draft);
  };
  const dialog = openDialog({ title: tab.kind ? "Library" : "Drafts", wide: true }, shelf, drafts(bench, choose));
  const offer = (picture, title, about, onclick) =>
    shelf.append(tile({ onclick, title, about }, h("div.preview.fresh", icon(picture))));
  const about = tab.kind ? "A few lines, ready to change." : "Everything as it was at first.";
  offer("plus", "Start your own", about, () => choose(starterDraft(tab)));
  if (!tab.kind) return;
  offer("upload", "Open a file", "Or drop one on the editor.", () => chooseFile((file) => choose(fileDraft(tab, file))));
  try {
    const { grammars } = await getJson("v1/grammars", dialog.signal);
    const own = grammars.filter(({ kind }) => kind === tab.kind);
    own.sort((one, other) => (other.name === tab.first) - (one.name === tab.first));
    const jobs = own.map(({ name, description }) => {
      const slot = view.preview && h("div.preview", { "aria-hidden": true });
      shelf.append(tile({ onclick: () => choose(libraryDraft(tab, name)), title: name, about: description }, slot));
      const make = async () => {
        const request = { library: name, seed: PREVIEW_SEED };
        if (!libraryPreviews.has(name)) libraryPreviews.set(name, await view.preview(request, dialog.signal));
        return libraryPreviews.get(name);
      };
      return { slot, make };
    });
    if (view.preview) await fillPreviews(jobs, dialog.signal);
  } catch (error) {
    if (!dialog.signal.aborted) shelf.append(h("p.refusal", error.message));
  }
}

export function openContactSheet(bench, chooseSeed) {
  const request = bench.request();
  const sheet = h("div.gallery.sheet");
  const more = h("button.more", { onclick: addSeeds }, "More seeds");
  const dialog = openDialog({ title: "Contact sheet", wide: true }, sheet, more);
  let filled = Promise.resolve();
  addSeeds();

  function addSeeds() {
    const jobs = Array.from({ length: SEEDS_A_SHEET }, () => {
      const seed = Number((BigInt(request.seed) + BigInt(sheet.children.length)) % 2n ** 53n);
      const slot = h("div.preview");
      const onclick = () => {
        dialog.close();
        chooseSeed(seed);
      };
      sheet.append(tile({ onclick, title: `Seed ${seed}` }, slot));
      return { slot, make: () => bench.view.preview({ ...request, seed }, dialog.signal) };
    });
    filled = filled.then(() => fillPreviews(jobs, dialog.signal));
  }
}

function drafts(bench, choose) {
  const rows = Draft.all(bench.tab.id).map((draft) => {
    const name = draft.state.name || bench.tab.title;
    const when = new Date(draft.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const remove = h("button.quiet", { "aria-label": `Delete the draft ${name}` }, "Delete");
    remove.addEventListener("click", () => {
      if (remove.textContent === "Delete") return fill(remove, "Delete for good?");
      draft.discard();
      row.remove();
      notify("Draft deleted.");
    });
    const words = [h("strong", name), h("span.gist", gistOf(bench.tab, draft.state)), h("span.muted", `Edited ${when}`)];
    const row = h(
      "li",
      h("button.quiet.draft", { onclick: () => choose(draft) }, words),
      draft.id === bench.draft.id ? h("span.chip", "open now") : remove,
    );
    return row;
  });
  return rows.length > 0 && h("section.drafts", h("h3", "Your drafts, in this browser"), h("ul", rows));
}

/** A grammar's first rule, or what its tab says of its options. */
function gistOf(tab, { source, options }) {
  if (!tab.kind) return tab.summary(withDefaults(options, tab.options));
  const lines = source.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  const first = lines.findIndex((line) => /->|→/.test(line));
  return lines.slice(Math.max(first, 0)).join(" ").replace(/\s+/g, " ").slice(0, GIST_CHARACTERS);
}

function tile({ onclick, title, about }, preview) {
  return h("button.tile", { onclick }, preview, h("strong", title), about ? h("span.muted", withCode(about)) : null);
}

/** A few at a time, so that a gallery never fills the service's queue. */
function fillPreviews(jobs, signal) {
  const work = async () => {
    for (let job; !signal.aborted && (job = jobs.shift()); ) {
      fill(job.slot, await job.make().catch((error) => h("p.refusal", withCode(error.message))));
    }
  };
  return Promise.all(Array.from({ length: PREVIEWS_AT_ONCE }, work));
}
