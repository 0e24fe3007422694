// The Roads tab: the town on a map, and its measures beside those of real cities.

import {
  bind, field, fill, group, h, MapView, numberBox, only, paintTown, postBlob, postJson, select, slider, thumbnailOf,
  toggle, traceTown, watch
} from "./kit.js";
import { townModel } from "./roads/model.js";
import { Survey } from "./roads/survey.js";
import { LAND_CHOICES, reliefOfHills, siteFields, siteFor, WATER_CHOICES } from "./roads/sites.js";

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
  help: "Drag to pan, and scroll to zoom. With Places on, click those to join.",
  first: "radial",
  starter: STARTER,
  options: {
    size: 0,
    water: "river",
    hills: false,
    land: "none",
    lots: false,
    houses: false,
    connects: false,
    places: [],
    solid: false,
    loops: true,
    marksLoops: true,
    city: "",
    longitude: 0,
    latitude: 0,
  },
  fresh: { marksLoops: false },
  optionsFor: ({ name }) => siteFor(name),
  ofGrammar: ["size", "water", "hills", "houses"],
  summary: ({ size, water, hills, land }) =>
    [`${size} m`, ...(land === "none" ? [water !== "none" && water, hills && "hills"] : [land])].filter(Boolean).join(", "),
  formats: [
    { format: "geojson", label: "GeoJSON" },
    { format: "glb", label: "glTF mesh" },
    { format: "svg", label: "SVG map" },
    { format: "png", label: "PNG map" },
    { format: "json", label: "JSON network" },
    { format: "graphml", label: "GraphML, for OSMnx" },
    { format: "osm", label: "OpenStreetMap XML" },
  ],
  mount,
};

function mount(frame) {
  if (!frame.options.size) frame.correct(siteFor(frame.state.name));
  if (!frame.options.places.every(Array.isArray)) frame.correct({ places: [] });
  let town = null;
  const map = new MapView(frame.signal, (place, reach) => togglePlace(frame, place, reach));
  const showModel = townModel(map.element, frame.signal);
  const paint = (pen, view) => {
    const { marksLoops, connects, places } = frame.options;
    paintTown(pen, town, { ...view, marksLoops, places: connects ? places : [] });
  };
  const draw = () => town && map.show({ size: town.size, paint });
  const survey = new Survey(frame);
  // A place is marked at once, even one that the service refuses, so that it can be taken away.
  watch(map.element, () => `${frame.options.marksLoops} ${frame.options.connects && frame.options.places}`, draw);
  const stage = h("div.roads", map.element, survey.element, siteControls(frame));
  fill(frame.stage, bind(stage, () => stage.classList.toggle("solid", frame.options.solid)));
  fill(frame.controls, placeControls(frame));

  return {
    fields({ options }) {
      // Places are kept as shares of the size, so that they stay on the map when that changes.
      const connect = options.places.map((place) => place.map((share) => Math.round(share * options.size)));
      return {
        ...siteFields(options),
        ...(options.lots && { lots: {} }),
        ...(options.houses && { buildings: {} }),
        ...(options.connects && connect.length > 1 && { connect }),
        ...(!options.loops && { loops: { enabled: false } }),
      };
    },

    async show({ request, warn }, signal) {
      const answer = await postJson(ROUTE, request, signal);
      const made = await traced(answer, request, signal);
      signal.throwIfAborted();
      survey.show(answer, (town = made), request);
      await draw();
      if (frame.options.solid) await showModel(request, answer, signal);
      warn(answer.warnings);
    },

    async preview(given, signal) {
      const { library, seed } = given;
      const request = library ? { library, seed, ...siteFields(siteFor(library)) } : { ...given, lots: undefined };
      // The library's are left to finish: cancelling a long one would cost the service a worker, just as one is picked.
      return thumbnailOf(await traced(await postJson(ROUTE, request, library ? undefined : signal), request, signal));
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

async function traced(answer, request, signal) {
  const { land, size, seed } = request;
  const picture = land && (await createImageBitmap(await postBlob("v1/land", { ...land, size, seed, format: "png" }, signal)));
  return traceTown(answer, request, request.terrain && reliefOfHills(), picture);
}

function togglePlace(frame, [x, y], reach) {
  const { connects, places } = frame.options;
  const others = places.filter(([east, north]) => Math.hypot(east - x, north - y) > reach);
  if (connects) frame.setOptions({ places: others.length < places.length ? others : [...places, [x, y]] });
}

function siteControls(frame) {
  const { option } = frame;
  const ownGround = h(
    "span.own-ground",
    select({ label: "Water", name: "water", hint: "Only a class with a bridge crosses it.", choices: WATER_CHOICES, ...option("water") }),
    toggle({ label: "Hills", name: "terrain", ...option("hills") }),
  );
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
    select({ label: "Land", name: "land", choices: LAND_CHOICES, ...option("land") }),
    only(() => frame.options.land === "none", ownGround),
    toggle({ label: "Lots", name: "lots max_lots", ...option("lots") }),
    toggle({ label: "Houses", name: "buildings", ...option("houses") }),
    toggle({ label: "Places", name: "connect", ...option("connects") }),
    toggle({ label: "3D", ...option("solid") }),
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
