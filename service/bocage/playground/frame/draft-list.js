// The user's drafts of one tab, and those in the bin.

import { counted, h, refill } from "./dom.js";
import { DAYS_IN_THE_BIN, Draft } from "./drafts.js";
import { withDefaults } from "./link.js";

const GIST_CHARACTERS = 160;

export function draftList({ tab, draft: current }, choose) {
  const [kept, binned] = [false, true].map((deleted) => Draft.all(tab.id, { deleted }));
  const rowsOf = (drafts) =>
    h(
      "ul",
      drafts.map((draft) => row(tab, draft, draft.id === current.id, choose)),
    );
  const onclick = () => {
    Draft.emptyBin(0);
    current.save(); // It may have been waiting for the room.
    list.remove();
  };
  const list = h(
    "section.drafts",
    kept.length > 0 && [h("h3", "Your drafts, in this browser"), rowsOf(kept)],
    binned.length > 0 &&
      h(
        "details.bin",
        h("summary", `${counted(binned.length, "deleted draft")}, kept for ${DAYS_IN_THE_BIN} days`),
        rowsOf(binned),
      ),
    !current.isSaved && h("button", { onclick }, "Make room: remove the deleted drafts for good"),
  );
  return list.children.length > 0 && list;
}

/** A deleted draft keeps its row, with Undo in the place of Delete. */
function row(tab, draft, isOpen, choose) {
  const name = draft.state.name || tab.title;
  const when = new Date(draft.savedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const element = h("li");
  const draw = (isDeleted) => {
    const onclick = ({ detail }) => {
      if (detail > 1) return; // The rest of a double click.
      draft.setDeleted(!isDeleted);
      draw(!isDeleted);
    };
    const words = [
      h("strong", name),
      h("span.gist", gistOf(tab, draft.state)),
      h("span.muted", isDeleted ? "Deleted" : `Edited ${when}`),
    ];
    const label = `${isDeleted ? "Undo deleting" : "Delete"} the draft ${name}`;
    return refill(
      element,
      h("button.quiet.draft", { onclick: () => choose(draft), disabled: isDeleted }, words),
      isOpen
        ? h("span.chip", "open now")
        : h("button.quiet", { onclick, "aria-label": label, "data-key": "bin" }, isDeleted ? "Undo" : "Delete"),
    );
  };
  return draw(Boolean(draft.deletedAt));
}

/** What tells it from its neighbours: its seed and parameters, what its tab says of its options, and its first rule. */
function gistOf(tab, { source, seed, params, options }) {
  const lines = source.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  const rules = lines
    .slice(
      Math.max(
        lines.findIndex((line) => /->|→/.test(line)),
        0,
      ),
    )
    .join(" ");
  const parts = [
    tab.summary?.(withDefaults(options, tab.options)),
    tab.seeded !== false && `seed ${seed}`,
    ...Object.entries(params).map(([name, value]) => `${name} ${value}`),
    rules.replace(/\s+/g, " ").slice(0, GIST_CHARACTERS),
  ];
  return parts.filter(Boolean).join(" · ");
}
