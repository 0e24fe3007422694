// What is at one place: its people, the quests that are given or done there, and its dungeon.

import { h, iconButton, openDialog, postPicture, refill, select } from "../kit.js";

/** A ruin is among both the sites and the places. */
export function placesOf({ settlements, sites, places }) {
  return [...settlements, ...sites, ...places.filter(({ terrain }) => terrain !== "ruin")];
}

export function gazetteer(page, world, place, frame, choose) {
  if (!place) return refill(page, h("p.muted", "This world has no named places."));
  const { id, name, kind, terrain, dungeon } = place;
  const places = placesOf(world);
  const people = world.people.filter(({ settlement }) => settlement === id);
  const picksOf = ({ picks }) => [picks.giver?.[0], picks.place?.[0]];
  const quests = world.quests.filter((quest) =>
    picksOf(quest).some((pick) => [pick?.tags.settlement, pick?.tags.id].includes(id)),
  );
  const dice = (thing, label) => iconButton("dice", `Re-roll ${label}`, () => reroll(frame, thing));
  const link = (pick) =>
    pick && h("button.chip", { onclick: () => choose(pick.tags.settlement ?? pick.tags.id) }, pick.text);
  const card = (quest) => {
    const { title = "A quest", offer = quest.text } = quest.fields;
    return h("li", h("header", h("h4", title), dice(quest.slot, title)), h("p", offer), h("div.row", picksOf(quest).map(link)));
  };
  const listed = (title, items) => items.length > 0 && [h("h3", title), h("ul", items)];
  const choices = places.map((one) => ({ value: one.id, label: one.name }));
  refill(
    page,
    select({ label: "Place", choices, value: () => id, onchange: choose }),
    h("header", h("h2", name, " ", h("small.muted", kind ?? terrain)), kind && dice(id, name)),
    dungeon && floorPlan(dungeon, `The dungeon of ${name}`, frame),
    listed("People", people.map((one) => h("li", one.name, " ", h("span.muted", one.tags.trade)))),
    listed("Quests", quests.map(card)),
  );
}

/** A settlement's people change with it, so their quests' re-rolls are forgotten. */
function reroll({ options: { reroll }, setOptions }, id) {
  const others = Object.entries(reroll).filter(([other]) => !other.startsWith(`${id}/`));
  setOptions({ reroll: { ...Object.fromEntries(others), [id]: (reroll[id] ?? 0) + 1 } });
}

function floorPlan(request, title, { attempt, signal }) {
  const button = h("button.floor-plan", { title });
  attempt(async () => {
    const image = await postPicture("v1/dungeons", request, "png", signal);
    image.alt = title;
    button.append(image);
    button.onclick = () => {
      openDialog({ title, wide: true }, h("div.floor-plan", image)).addEventListener("close", () => button.append(image));
    };
  });
  return button;
}
