// The Roads tab: the town on a map, and its measures beside those of real cities.

import { postJson } from "../frame/api.js";
import { group, select, slider, toggle } from "../frame/controls.js";
import { fill, h } from "../frame/dom.js";
import { thumbnailOf, TownMap } from "../views/map.js";
import { traceTown } from "../views/town.js";
import { Survey } from "./roads/survey.js";
import { reliefOfHills, siteFields, siteFor, WATER_CHOICES } from "./roads/sites.js";

const ROUTE = "v1/roads";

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
  first: "grid",
  starter: STARTER,
  options: { size: 0, water: "river", hills: false, lots: false, loops: true, marksLoops: true, city: "" },
  fresh: { marksLoops: false },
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
  const { state, setOptions } = frame;
  if (!state.options.size) setOptions(siteFor(state.name), { refresh: false });
  let town = null;
  const map = new TownMap(frame.signal);
  const draw = () => town && map.show(town, state.options);
  const survey = new Survey(frame, draw);
  fill(frame.stage, h("div.roads", map.element, survey.element));
  fill(frame.controls, siteControls(frame));

  return {
    fields() {
      const { lots, loops } = state.options;
      return { ...siteFields(state.options), ...(lots && { lots: {} }), ...(!loops && { loops: { enabled: false } }) };
    },

    async show(request, signal) {
      const answer = await postJson(ROUTE, request, signal);
      signal.throwIfAborted();
      town = traced(answer, request);
      survey.show(answer, town, request);
      await draw();
    },

    async preview(given, signal) {
      const request = { ...given, ...(given.library && siteFields(siteFor(given.library))), lots: undefined };
      // The library's are left to finish: cancelling a long one would cost the service a worker, just as one is picked.
      return thumbnailOf(traced(await postJson(ROUTE, request, given.library ? undefined : signal), request));
    },

    call(request) {
      const isPicture = request.format === "svg" || request.format === "png";
      const marks = isPicture && state.options.marksLoops && { show_loops: true };
      return { route: ROUTE, json: { ...request, ...marks, ...(request.format === "glb" && { with_ground: true }) } };
    },
  };
}

function traced(answer, request) {
  return traceTown(answer, request, request.terrain && reliefOfHills());
}

function siteControls({ state, setOptions }) {
  const option = (name) => ({ value: state.options[name], onchange: (value) => setOptions({ [name]: value }) });
  return group(
    "Site",
    slider({ label: "Size", hint: "Metres across the map.", min: 400, max: 8000, step: 100, ...option("size") }),
    select({ label: "Water", hint: "Only a class with a bridge crosses it.", choices: WATER_CHOICES, ...option("water") }),
    h("div.switches", toggle({ label: "Hills", ...option("hills") }), toggle({ label: "Lots", ...option("lots") })),
  );
}
