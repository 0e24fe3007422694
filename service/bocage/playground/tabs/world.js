// The World tab: the map, what is at the chosen place, and a flight over it.

import { bind, fill, group, h, MapView, postJson, postPicture, segments, slider, watch } from "./kit.js";
import { Flight } from "./world/flight.js";
import { gazetteer, placesOf } from "./world/gazetteer.js";

const ROUTE = "v1/worlds";
/** Of the service's picture, in pixels: the map's side, the margin around it, and how much of that has its frame. */
const [SIDE, MARGIN, FRAME] = [1752, 24, 14];
const VIEWS = [
  { value: false, label: "Map" },
  { value: true, label: "3D" },
];

const STARTER = `# A village and a ruin, among fields and woods. Change a word, and watch.
kind: world
include "names"
include "buildings"

let woods = 4 in 0..10   # How much of the land is wooded.

shape: hills
quests: village

start: vale
vale -> settle(kind = village, name = town_name, roads = lanes, radius = 200) keep
keep -> site(kind = ruin, name = "{town_name} Keep", near = hilltop, dungeon = crypt)

cover : noise(500) > 1 - woods / 5 -> wood
cover : else -> field | pasture

plant : cover == "wood" -> oak : 2 | birch
plant : cover == "hedge" -> bush
`;

export default {
  route: ROUTE,
  help: "Click a place. In 3D, drag to look, fly with W, A, S and D, and rise and sink with E and Q.",
  first: "shire",
  starter: STARTER,
  lists: ({ kind, name }) => kind === "world" && name !== "buildings",
  options: { size: 6000, reroll: {}, place: "", solid: false },
  optionsFor: ({ source }) => source === STARTER && { size: 1500 },
  ofGrammar: ["reroll", "place"],
  revise: (before, after) => (before.seed !== after.seed || before.options.size !== after.options.size) && { reroll: {} },
  summary: ({ size }) => `${size} m`,
  formats: [
    { format: "json", label: "JSON plan" },
    { format: "png", label: "PNG map" },
    { format: "svg", label: "SVG map" },
    { format: "geojson", label: "GeoJSON" },
    { format: "heightmap", extension: "png", label: "Heightmap" },
    { format: "cover", extension: "png", label: "Map of ground covers" },
  ],
  mount,
};

function mount(frame) {
  let world, image, flight, sceneryKey;
  const choose = (place) => frame.setOptions({ place }, { refresh: false });
  const map = new MapView(frame.signal, ([east, north], reach) => {
    const side = 2 * world.bounds[2];
    const gapTo = ({ x, y, radius = 0 }) => Math.hypot(x - east * side, y - north * side) - radius;
    const [nearest] = placesOf(world).sort((one, other) => gapTo(one) - gapTo(other));
    if (nearest && gapTo(nearest) < 4 * reach * side) choose(nearest.id);
  });
  const page = h("div.gazetteer.output");
  const views = segments({ label: "View", choices: VIEWS, ...frame.option("solid", { refresh: false }) });
  const stage = h("div.world", map.element, h("aside", views, page));

  const draw = () => {
    if (!world) return;
    const [places, side] = [placesOf(world), 2 * world.bounds[2]];
    const place = places.find(({ id }) => id === frame.options.place) ?? places[0];
    gazetteer(page, world, place, frame, choose);
    if (frame.options.solid && !flight) map.element.after((flight = new Flight(frame)).element);
    flight?.show(sceneryKey, world, place);
    return map.show({ size: [side, side], paint: (pen, { scale }) => paintMap(pen, image, side, place, scale) });
  };
  watch(page, () => [frame.options.place, frame.options.solid], draw);
  fill(frame.stage, bind(stage, () => stage.classList.toggle("solid", frame.options.solid)));
  const size = { label: "Size", name: "size", hint: "Metres across the map.", min: 1000, max: 12_000, step: 500 };
  fill(frame.controls, group("Map", slider({ ...size, limits: { min: 200, max: 32_000 }, ...frame.option("size") })));

  return {
    fields: ({ options: { size, reroll } }) => ({ size: [size, size], reroll }),

    async show({ request, warn }, signal) {
      const answer = await postJson(ROUTE, request, signal).catch((error) => {
        const forget = { title: "Forget the re-rolls", apply: () => frame.setOptions({ reroll: {} }) };
        if (error.blames?.("reroll")) error.actions.push(forget);
        throw error;
      });
      // Another quest changes nothing that is drawn.
      const key = JSON.stringify(request, (name, value) => (name.includes("/quest/") ? undefined : value));
      const drawn = key === sceneryKey ? image : await postPicture(ROUTE, request, "png", signal);
      signal.throwIfAborted();
      [world, image, sceneryKey] = [answer, drawn, key];
      await draw();
      warn(answer.warnings);
    },

    // They are left to finish: cancelling a long one would cost the service a worker, just as one is picked.
    libraryPreview: (request) => postPicture(ROUTE, { ...request, size: [3000, 3000] }, "png"),
  };
}

/** With a ring round the chosen place. */
function paintMap(pen, image, side, place, scale) {
  const pixels = SIDE + 2 * FRAME;
  const framed = (side * pixels) / SIDE;
  pen.scale(1, -1);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(image, MARGIN - FRAME, MARGIN - FRAME, pixels, pixels, -framed / 2, -framed / 2, framed, framed);
  if (!place) return;
  Object.assign(pen, { strokeStyle: "#b0342a", lineWidth: 2 / scale });
  pen.beginPath();
  pen.arc(place.x, -place.y, (place.radius ?? 0) + 12 / scale, 0, 2 * Math.PI);
  pen.stroke();
}
