// The Roads tab: the town on a map, and its measures beside those of real cities.

import { postJson } from "../frame/api.js";
import { watch } from "../frame/binding.js";
import { field, group, numberBox, select, slider, toggle } from "../frame/controls.js";
import { fill, h } from "../frame/dom.js";
import { thumbnailOf, TownMap } from "../views/map.js";
import { traceTown } from "../views/town.js";
import { Survey } from "./roads/survey.js";
import { reliefOfHills, siteFields, siteFor, WATER_CHOICES } from "./roads/sites.js";

const ROUTE = "v1/roads";

const ON_EARTH = ["geojson", "graphml", "osm"];

const STARTER = `# Two streets leave the middle, and each sends out side streets. Change a number, and watch.
kind: roads

let block = 80 in 50..160   # Metres from a corner to the next.
let wander = 3 in 0..12     # Degrees by which a street may bend.

snap: 0   # Streets never meet as they grow. The loops join them afterwards.
class avenue {width: 16, bridge: 300}

axiom: [ Avenue ] +(180) Avenue

Avenue -> avenue(block) [ +(90) Wait(3) ] [ -(90) Wait(3) ] +(gauss(0, wander)) Avenue
Street -> road(random(0.8, 1.2) * block) [ +(90) Wait(4) ] [ -(90) Wait(4) ] +(gauss(0, wander)) Street

# Side streets wait, so that the main ones get through first.
Wait(n > 0) -> Wait(n - 1)
Wait(n) -> Street
`;

export default {
  route: ROUTE,
  help: "Drag to pan, and scroll to zoom.",
  first: "radial",
  starter: STARTER,
  options: {
    size: 0,
    water: "river",
    hills: false,
    lots: false,
    loops: true,
    marksLoops: true,
    city: "",
    longitude: 0,
    latitude: 0,
  },
  fresh: { marksLoops: false },
  optionsFor: ({ name }) => siteFor(name),
  ofGrammar: ["size", "water", "hills"],
  summary: ({ size, water, hills }) =>
    [`${size} m`, water !== "none" && water, hills && "hills"].filter(Boolean).join(", "),
  style: new URL("roads.css", import.meta.url),
  formats: [
    { format: "geojson", extension: "geojson", label: "GeoJSON" },
    { format: "glb", extension: "glb", label: "glTF mesh" },
    { format: "svg", extension: "svg", label: "SVG map" },
    { format: "png", extension: "png", label: "PNG map" },
    { format: "json", extension: "json", label: "JSON network" },
    { format: "graphml", extension: "graphml", label: "GraphML, for OSMnx" },
    { format: "osm", extension: "osm", label: "OpenStreetMap XML" },
  ],
  mount,
};

function mount(frame) {
  if (!frame.options.size) frame.correct(siteFor(frame.state.name));
  let town = null;
  const map = new TownMap(frame.signal);
  const draw = () => town && map.show(town, frame.options);
  const survey = new Survey(frame);
  watch(map.element, () => frame.options.marksLoops, draw);
  fill(frame.stage, h("div.roads", map.element, survey.element, siteControls(frame)));
  fill(frame.controls, placeControls(frame));

  return {
    fields({ options }) {
      return {
        ...siteFields(options),
        ...(options.lots && { lots: {} }),
        ...(!options.loops && { loops: { enabled: false } }),
      };
    },

    async show({ request, warn }, signal) {
      const answer = await postJson(ROUTE, request, signal);
      signal.throwIfAborted();
      town = traced(answer, request);
      survey.show(answer, town, request);
      await draw();
      warn(answer.warnings);
    },

    async preview(given, signal) {
      const request = { ...given, ...(given.library && siteFields(siteFor(given.library))), lots: undefined };
      // The library's are left to finish: cancelling a long one would cost the service a worker, just as one is picked.
      return thumbnailOf(traced(await postJson(ROUTE, request, given.library ? undefined : signal), request));
    },

    call({ request }) {
      const { format } = request;
      const { marksLoops, longitude, latitude } = frame.options;
      const marks = ["svg", "png"].includes(format) && marksLoops && { show_loops: true };
      const place = ON_EARTH.includes(format) && Boolean(longitude || latitude) && { lonlat: [longitude, latitude] };
      return { route: ROUTE, json: { ...request, ...marks, ...place, ...(format === "glb" && { with_ground: true }) } };
    },
  };
}

function traced(answer, request) {
  return traceTown(answer, request, request.terrain && reliefOfHills());
}

function siteControls({ option }) {
  const size = {
    label: "Size",
    name: "size max_roads",
    min: 400,
    max: 8000,
    step: 100,
    limits: { min: 100, max: 50_000 },
  };
  return h(
    "div.strip.inline",
    { role: "group", "aria-label": "Site" },
    slider({ ...size, hint: "Metres across the map.", ...option("size") }),
    select({
      label: "Water",
      name: "water",
      hint: "Only a class with a bridge crosses it.",
      choices: WATER_CHOICES,
      ...option("water"),
    }),
    toggle({ label: "Hills", name: "terrain", ...option("hills") }),
    toggle({ label: "Lots", name: "lots max_lots", ...option("lots") }),
  );
}

function placeControls({ option }) {
  const degrees = (label, name, most) =>
    numberBox({ label, limits: { min: -most, max: most }, ...option(name, { refresh: false }) });
  const hint = "Degrees east and north of the map's middle, for GeoJSON, GraphML and OpenStreetMap.";
  return group(
    "On Earth",
    field(
      { label: "Longitude, latitude", hint, name: "lonlat" },
      degrees("Longitude", "longitude", 180),
      degrees("Latitude", "latitude", 89),
    ),
  );
}
