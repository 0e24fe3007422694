// The two bars of every tab: the draft's name, Undo and the library; and the seed, the contact sheet and the exports.

import { bind } from "./binding.js";
import { textBox } from "./controls.js";
import { h, icon, iconButton } from "./dom.js";
import { exportMenu } from "./exports.js";
import { openContactSheet, openLibrary, starterDraft } from "./gallery.js";
import { notify } from "./notices.js";

const MOST_ROLLED = 100_000; // Short enough to say aloud. Any seed can be typed.
const NO_ROOM = "The browser has no room for this draft. Copy a link to keep it, or delete other drafts.";

export function draftBar(bench) {
  const { tab, draft } = bench;
  const rename = (name, how) => {
    draft.named = Boolean(name.trim());
    bench.change({ name }, { ...how, refresh: false });
  };
  const naming = { label: "Name", title: "Name this draft", placeholder: tab.title, maxlength: 120, live: true };
  const chip = h("span.chip");
  bind(chip, () => {
    Object.assign(chip, {
      hidden: !draft.edited,
      textContent: draft.isSaved ? "saved" : "not saved",
      title: draft.isSaved ? "" : NO_ROOM,
    });
    if (!chip.matches(".error") && chip.classList.toggle("error", draft.edited && !draft.isSaved)) notify(NO_ROOM);
    else if (draft.isSaved) chip.classList.remove("error");
  });
  const stepper = (way, label, steps) => {
    const button = iconButton(way, label, () => bench.step(way));
    return bind(button, () => (button.ariaDisabled = !draft.history[steps].length));
  };
  return h(
    "div.toolbar",
    h("h2", textBox({ ...naming, value: () => draft.state.name, onchange: rename })),
    chip,
    h("span.undo", stepper("undo", "Undo", "past"), stepper("redo", "Redo", "future")),
    tab.starter &&
      h("button.new", { onclick: () => bench.open(() => starterDraft(tab)) }, icon("plus"), h("span.wordy", "New")),
    h("button.library", { onclick: () => openLibrary(bench) }, icon("book"), tab.kind ? "Library" : "Drafts"),
  );
}

export function resultBar(bench) {
  return [bench.tab.seeded !== false && seedControls(bench), exportMenu(bench)];
}

function seedControls(bench) {
  const { draft } = bench;
  const choose = (seed) => bench.change({ seed }, { wait: 0 });
  const onchange = (text) => {
    if (/^\s*\d+\s*$/.test(text) && Number.isSafeInteger(Number(text))) choose(Number(text));
    else notify("A seed is a whole number, from 0 to 9,007,199,254,740,991.");
  };
  const roll = () => choose((draft.state.seed + 1 + Math.floor(Math.random() * (MOST_ROLLED - 1))) % MOST_ROLLED);
  return [
    h(
      "label.seed",
      h("span", "Seed"),
      textBox({ label: "Seed", inputmode: "numeric", value: () => String(draft.state.seed), onchange }),
    ),
    h("button.primary.roll", { onclick: roll, title: "Ctrl+Enter" }, icon("dice"), "Re-roll"),
    bench.view.preview &&
      h(
        "button",
        { onclick: () => bench.attempt(() => openContactSheet(bench, choose)) },
        icon("sheet"),
        h("span.wordy", "Contact sheet"),
      ),
  ];
}
