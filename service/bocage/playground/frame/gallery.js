// The two galleries: the library with the user's drafts, and the contact sheet of seeds.

import { getJson } from "./api.js";
import { fill, h, icon, withCode } from "./dom.js";
import { draftList } from "./draft-list.js";
import { Draft } from "./drafts.js";
import { openDialog } from "./notices.js";
import { chooseFile } from "./uploads.js";

const SEEDS_A_SHEET = 12;
const PREVIEW_SEED = 7;
const PREVIEWS_AT_ONCE = 2;
const libraryPreviews = new Map();

export async function libraryDraft(tab, name) {
  const { source, problem } = await getJson(`v1/grammars/${encodeURIComponent(name)}`);
  return Draft.fresh(tab, { name, source, options: problem && { problem } });
}

export function starterDraft(tab) {
  return Draft.fresh(tab, tab.starter ? { name: "untitled", source: tab.starter } : {});
}

export async function openLibrary(bench) {
  const { tab, view } = bench;
  const shelf = h("div.gallery");
  const choose = (make) => {
    dialog.close();
    bench.open(make);
  };
  const take = (file) => {
    dialog.close();
    bench.takeFile(file);
  };
  const drafts = draftList(bench, (draft) => choose(() => draft));
  const dialog = openDialog({ title: tab.kind ? "Library" : "Drafts", wide: true }, shelf, drafts);
  const offer = (picture, title, about, onclick) =>
    shelf.append(tile({ onclick, title, about }, h("div.preview.fresh", icon(picture))));
  const about = tab.starter ? "A few lines, ready to change." : "Everything as it was at first.";
  offer("plus", "Start your own", about, () => choose(() => starterDraft(tab)));
  offer("upload", "Open a file", "Or drop one on the page.", () => chooseFile(take));
  if (!tab.kind) return;
  try {
    const { grammars } = await getJson("v1/grammars", dialog.signal);
    const own = grammars.filter(tab.lists ?? (({ kind, problem }) => kind === tab.kind && !problem));
    own.sort((one, other) => (other.name === tab.first) - (one.name === tab.first));
    const preview = view.libraryPreview ?? view.preview;
    const jobs = own.map(({ name, description, problem }) => {
      const slot = preview && h("div.preview", { "aria-hidden": true });
      shelf.append(
        tile({ onclick: () => choose(() => libraryDraft(tab, name)), title: name, about: description }, slot),
      );
      const make = async () => {
        const request = { library: name, seed: PREVIEW_SEED, problem };
        if (!libraryPreviews.has(name)) libraryPreviews.set(name, await preview.call(view, request, dialog.signal));
        return libraryPreviews.get(name);
      };
      return { slot, make };
    });
    if (preview) await fillPreviews(jobs, dialog.signal);
  } catch (error) {
    if (!dialog.signal.aborted)
      shelf.append(h("p.refusal", `The library cannot be listed. ${error.problem?.title ?? error.message}.`));
  }
}

export async function openContactSheet(bench, chooseSeed) {
  const input = await bench.result.input();
  if (bench.result.truth !== "current")
    throw new Error("A contact sheet needs an input that gives a result. Mend it first.");
  const { request } = input;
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

function tile({ onclick, title, about }, preview) {
  return h("button.tile", { onclick }, preview, h("strong", title), about ? h("span.muted", withCode(about)) : null);
}

/** A few at a time, so that a gallery never fills the service's queue. */
function fillPreviews(jobs, signal) {
  const work = async () => {
    for (let job; !signal.aborted && (job = jobs.shift());) {
      fill(job.slot, await job.make().catch((error) => h("p.refusal", withCode(error.message))));
    }
  };
  return Promise.all(Array.from({ length: PREVIEWS_AT_ONCE }, work));
}
