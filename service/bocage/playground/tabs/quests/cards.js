// A result as a card: its title and text, its other fields, its steps, its picks and its derivation.

import { counted, h, iconButton } from "../kit.js";
import { derivation, expansionsOf } from "./derivation.js";

const MOST_LISTED = 60;
const MOST_PICKS = 8;
const SNIPPET_CHARACTERS = 70;

/** `shared` is `{pins, redraw, reveal, unfolded}`. The last has the numbers of the cards whose derivation is open. */
export function card(quest, number, shared) {
  const { title, ...others } = quest.fields;
  const expansions = expansionsOf(quest.tree);
  const prose = h("p.prose", quest.text);
  const fold = h("details.fold", h("summary", "Derivation"));
  const unfold = (open) => {
    fold.open = open;
    shared.unfolded[open ? "add" : "delete"](number);
    if (open && fold.children.length === 1) fold.append(derivation(expansions, prose, shared));
  };
  fold.addEventListener("toggle", () => unfold(fold.open));
  prose.addEventListener("click", () => getSelection().isCollapsed && unfold(!fold.open));
  unfold(shared.unfolded.has(number));
  return h(
    "article.card.quest",
    title ? h("h2", title) : null,
    prose,
    fold,
    Object.entries(others).map(([name, text]) => h("div.quest-field", h("h3", name), h("p", text))),
    quest.steps.length > 0 && h("ol.steps", { "aria-label": "Steps" }, capped(quest.steps, step)),
    quest.parts.length > 0 && h("ul.parts", { "aria-label": "Parts" }, capped(quest.parts, part)),
    h("div.picks", picks(quest, expansions, shared)),
  );
}

/** For a tile: the first result or, if they are as short as names, all of them. */
export function snippet(quests) {
  const areShort = quests.every(({ text, fields }) => text.length < SNIPPET_CHARACTERS && !fields.title);
  const shown = quests.slice(0, areShort ? quests.length : 1);
  return h("div.snippet", shown.map(({ text, fields }) => [fields.title ? h("b", fields.title) : null, h("p", text)]));
}

function step({ action, args }) {
  const values = Object.entries(args).map(([name, { text }]) => h("span", h("small", name), " ", text, " "));
  return h("li", h("b", action), " ", h("span", values));
}

function part({ rule, text, fields, steps, parts }) {
  const sizes = [steps.length && counted(steps.length, "step"), parts.length && counted(parts.length, "part")];
  return h("li", { title: text }, h("small", rule), " ", fields.title ?? text, " ", h("small", sizes.filter(Boolean).join(", ")));
}

/** Those that a pin could hold: with a fixed text, or an `id`. */
function picks(quest, expansions, { pins, redraw }) {
  const fixed = new Set(expansions.filter(({ isFixed }) => isFixed).map(({ rule, text }) => `${rule} ${text}`));
  return Object.entries(quest.picks)
    .map(([rule, [pick]]) => ({ rule, ...pick, isFixed: fixed.has(`${rule} ${pick.text}`) }))
    .filter(({ rule, text, tags, isFixed }) => text && text !== rule && (isFixed || "id" in tags))
    .slice(0, MOST_PICKS)
    .map((pick) =>
      h(
        "div.pick",
        { "data-rule": pick.rule },
        pins.button(pick.rule, pick, h("small", pick.rule), h("span", pick.text)),
        redraw && iconButton("dice", `Draw ${pick.rule} again`, () => redraw(pick.rule)),
      ),
    );
}

function capped(items, draw) {
  const unlisted = items.length - MOST_LISTED;
  return [items.slice(0, MOST_LISTED).map(draw), unlisted > 0 && h("li.muted", `And ${counted(unlisted, "other")}.`)];
}
