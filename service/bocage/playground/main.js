// Starts the page, and keeps it in step with its address: `#trees` is a tab, and `#v1.…` is a shared link.

import { ApiError } from "./frame/api.js";
import { fill, h, icon } from "./frame/dom.js";
import { Draft, isSame } from "./frame/drafts.js";
import { collectGarbage } from "./frame/files.js";
import { libraryDraft, starterDraft } from "./frame/gallery.js";
import { isLink, readLink, writeLink } from "./frame/link.js";
import { copy, notify, openDialog } from "./frame/notices.js";
import { listenForShortcuts } from "./frame/shortcuts.js";
import { local } from "./frame/storage.js";
import { followTheme, switchTheme } from "./frame/theme.js";
import { takeDrops } from "./frame/uploads.js";
import { Workbench } from "./frame/workbench.js";
import { TABS } from "./tabs/index.js";

const IDS = TABS.map(({ id }) => id);
const main = document.querySelector("main");
const trouble = main.appendChild(h("div.empty", { hidden: true, role: "alert" }));
const tabs = new Map();
const benches = new Map();
let active = null;

followTheme();
drawHeader();
addEventListener("hashchange", followAddress);
addEventListener("click", closeMenus);
addEventListener("beforeunload", guardUnsavedWork);
listenForShortcuts(() => benches.get(active));
takeDrops((...files) => {
  document.querySelector("dialog")?.close();
  benches.get(active)?.takeFile(...files);
});
Draft.emptyBin();
followAddress().then(collectGarbage);

async function followAddress() {
  const fragment = location.hash.slice(1);
  const usual = [fragment, active, local.read("tab"), IDS[0]].find((id) => IDS.includes(id));
  if (!isLink(fragment)) return showTab(usual);
  try {
    const { tab, state } = await readLink(fragment, IDS);
    const same = Draft.all(tab).find((draft) => isSame(draft.state, state));
    await showTab(tab, same ?? new Draft(tab, { state, edited: true }));
  } catch (error) {
    showTab(usual);
    openDialog({ title: "This link cannot be opened" }, h("p", error.message), h("p", "Your drafts are as they were."));
  }
}

async function showTab(id, draft) {
  active = id;
  local.write("tab", id);
  if (draft) {
    benches.get(id)?.stop();
    benches.delete(id);
    adopt(draft);
  }
  history.replaceState(null, "", `#${id}`); // So that a reload keeps the edits, and does not open the link again.
  drawActive();
  try {
    if (!draft && benches.has(id)) return;
    if (!tabs.has(id)) tabs.set(id, loadTab(TABS[IDS.indexOf(id)]));
    const tab = await tabs.get(id);
    const opened = draft ?? Draft.current(id) ?? (await firstDraft(tab));
    if (draft || !benches.has(id)) mount(tab, opened);
  } catch (error) {
    if (active === id) showTrouble(error);
  }
}

async function loadTab({ load, ...listed }) {
  const tab = { ...listed, ...(await load()).default };
  const href = new URL(`tabs/${tab.id}.css`, import.meta.url);
  await new Promise((onload, onerror) => document.head.append(h("link", { rel: "stylesheet", href, onload, onerror })));
  return tab;
}

function firstDraft(tab) {
  return tab.first ? libraryDraft(tab, tab.first) : starterDraft(tab);
}

/** Makes a draft its tab's current one. */
function adopt(draft) {
  const before = Draft.current(draft.tab);
  const place = TABS[IDS.indexOf(draft.tab)].kind ? "Library" : "Drafts";
  if (before && before.id !== draft.id && before.leave()) notify(`Your draft is kept, under ${place}.`);
  draft.save();
}

function mount(tab, draft) {
  benches.get(tab.id)?.stop();
  adopt(draft);
  const bench = new Workbench(tab, draft, (other) => {
    mount(tab, other);
    const isToType = other.state.source === tab.starter && matchMedia("(pointer: fine)").matches;
    benches
      .get(tab.id)
      .element.querySelector(isToType ? "textarea" : ".library")
      .focus();
  });
  benches.set(tab.id, bench);
  main.append(bench.element);
  drawActive();
  bench.start();
}

/** A module that has failed to load is not fetched again until the page is. */
function showTrouble(error) {
  const isRefusal = error instanceof ApiError;
  const reason = isRefusal
    ? `${error.problem.title}. ${error.message}`
    : "The service may have stopped, or been upgraded.";
  const title = error.status === 401 ? "Enter a key" : isRefusal ? "Try again" : "Reload the page";
  const again = h("button.primary", { onclick: () => (isRefusal ? showTab(active) : location.reload()) }, title);
  fill(trouble, h("h2", "This tab could not be loaded"), h("p", reason), again).hidden = false;
  if (!isRefusal) reportError(error);
}

function drawHeader() {
  const share = async () => {
    if (benches.has(active)) copy(await writeLink(active, benches.get(active).draft.state), "Link");
  };
  fill(
    document.getElementById("tabs"),
    TABS.map(({ id, title }) => h("a", { href: `#${id}` }, title)),
  );
  document
    .getElementById("actions")
    .append(
      h("button.quiet", { onclick: switchTheme, "aria-label": "Switch between light and dark" }, icon("theme")),
      h("button", { onclick: share }, icon("link"), h("span.wordy", "Copy link")),
    );
}

function drawActive() {
  trouble.hidden = true;
  for (const [id, bench] of benches) bench.element.hidden = id !== active;
  for (const link of document.querySelectorAll("#tabs a"))
    link.ariaCurrent = link.hash === `#${active}` ? "page" : null;
  document.title = `${TABS[IDS.indexOf(active)].title} · Bocage`;
}

function guardUnsavedWork(event) {
  if ([...benches.values()].some(({ draft }) => draft.edited && !draft.isSaved)) event.preventDefault();
}

function closeMenus({ target }) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
}
