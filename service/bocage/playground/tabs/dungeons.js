// The Dungeons tab: the map beside the mission's graph, and the solution step by step.

import { field, fill, fillReadings, h, picture, postBlob, postJson, svg, toggle } from "./kit.js";

const ROUTE = "v1/dungeons";
const STEPS = { u: [0, -1], d: [0, 1], l: [-1, 0], r: [1, 0] };
const SIGNS = { start: "▲", exit: "▼", boss: "★", key: "⚷", treasure: "$" };

const STARTER = `# The key lies on a loop, and the boss behind its lock. Add a room, and watch.
kind: dungeon

let foes = 3 in 1..6 whole  # The most in a room.

dungeon -> room(entrance) room(hall) mark(hub) loop back(hub) lock(red) fight lair
loop -> fight fight key(red) fight one_way() link(hub)
fight -> room(chamber) put(enemy, skeleton, 1..(foes))
lair -> room(tomb) put(boss, lich) exit()
`;

export default {
  route: ROUTE,
  help: "Drag Step to walk the solution, room by room.",
  first: "crypt",
  starter: STARTER,
  options: { labels: false },
  formats: [
    { format: "json", label: "JSON" },
    { format: "png", label: "PNG map" },
    { format: "svg", label: "SVG map" },
    { format: "tmx", label: "Tiled map" },
    { format: "tileset", extension: "png", label: "Its tileset, floor-tiles.png" },
    { format: "ldtk", label: "LDtk project" },
    { format: "graphml", label: "GraphML" },
  ],
  mount,
};

function mount(frame) {
  const [map, graph, readings] = [h("div.floor.output"), h("div.mission.output"), h("dl.readings.output")];
  const told = h("output");
  let showStep = () => {};
  const step = h("input", { type: "range", min: 0, value: 0, "aria-label": "Step", oninput: () => showStep() });
  const names = toggle({ label: "Names", ...frame.option("labels") });
  fill(frame.stage, h("div.dungeons", map, graph, h("div.strip", readings, field({ label: "Step" }, step), names, told)));
  const drawn = async (request, signal) => picture(await postBlob(ROUTE, { ...request, format: "svg" }, signal), "The map");

  return {
    async show({ request, state, warn }, signal) {
      const answer = await postJson(ROUTE, request, signal);
      const { mission, tiles, rooms, solution, metrics, seed } = answer;
      const image = await drawn({ mission, seed, labels: state.options.labels }, signal);
      signal.throwIfAborted();
      const [trail, walker, legs] = [svg("polyline"), svg("circle", { r: 0.6 }), legsOf(answer)];
      // The service draws a margin of one tile.
      const viewBox = [-1.5, -1.5, tiles[0].length + 2, tiles.length + 2].join(" ");
      fill(map, image, svg("svg", { viewBox, "aria-hidden": true }, trail, walker));
      const nodes = drawMission(graph, answer);
      const { cycles, locks, route, backtracking } = metrics;
      const back = `${Math.round(100 * backtracking)}%`;
      fillReadings(readings, { Rooms: rooms.length, Loops: cycles, Locks: locks, Route: route, Backtracking: back });

      showStep = () => {
        const at = step.valueAsNumber;
        const [walked, entered] = [legs.slice(0, at + 1).flat(), solution.rooms.slice(0, at + 1)];
        trail.setAttribute("points", walked.join(" "));
        walker.setAttribute("transform", `translate(${walked.at(-1)})`);
        nodes.forEach((node, id) => node.setAttribute("class", id === entered[at] ? "here" : entered.includes(id) ? "seen" : ""));
        told.textContent = describe(answer, rooms[entered[at]]);
      };
      Object.assign(step, { max: route, value: 0 });
      showStep();
      warn(answer.warnings);
    },
    preview: drawn,
  };
}

/** The tiles that the solution walks in each of its rooms. */
function legsOf({ objects, doors, solution }) {
  const isDoor = new Set(doors.map(({ x, y }) => `${[x, y]}`));
  let { x, y } = objects.find(({ type }) => type === "start");
  const legs = [[[x, y]]];
  for (const move of solution.moves) {
    const place = ([x, y] = [x + STEPS[move][0], y + STEPS[move][1]]);
    if (isDoor.has(`${place}`)) legs.push([]);
    legs.at(-1).push(place);
  }
  return legs;
}

function describe({ objects }, { id, name }) {
  const things = objects.filter(({ room }) => room === id).map((one) => (one.type === "key" ? `${one.name} key` : one.name));
  return things.length ? `${name}: ${[...new Set(things)].join(", ")}` : name;
}

/** A row for each depth. Rooms are in depth-first order, so that few lines cross. Gives each room's node. */
function drawMission(element, answer) {
  const { rooms, doors, objects } = answer;
  const [places, ends] = [[], []];
  const put = (id) => {
    const { depth } = rooms[id];
    places[id] = [56 * (ends[depth] = (ends[depth] ?? -1) + 1), 44 * depth];
    for (const { from, to } of doors) {
      const other = from + to - id;
      if ((from === id || to === id) && !places[other] && rooms[other].depth === depth + 1) put(other);
    }
  };
  put(0);
  rooms.forEach(({ id, depth }) => (places[id][0] += 28 * (Math.max(...ends) - ends[depth])));
  const edges = doors.map(({ from, to, lock, one_way, secret }) => {
    const [[x, y], [endX, endY]] = [places[from], places[to]];
    const bow = Math.abs(rooms[from].depth - rooms[to].depth) === 1 ? 0 : 0.2;
    const [right, down] = [(endY - y) * bow, (x - endX) * bow];
    const middle = [(x + endX + right) / 2, (y + endY + down) / 2];
    const d = `M${[x, y]}Q${[middle[0] + right / 2, middle[1] + down / 2]} ${[endX, endY]}`;
    const turn = one_way && !lock ? (Math.atan2(endY - y, endX - x) * 180) / Math.PI : 0;
    const label = svg("text", { transform: `translate(${middle}) rotate(${turn})` }, lock ?? (one_way && "➤"));
    return svg("g", { class: lock ? "locked" : null }, svg("path", { d, "stroke-dasharray": secret && 3 }), label);
  });
  const nodes = rooms.map((room) => {
    const type = Object.keys(SIGNS).find((type) => objects.some((one) => one.room === room.id && one.type === type));
    const parts = [svg("title", describe(answer, room)), svg("circle", { r: 11 }), svg("text", SIGNS[type])];
    return svg("g", { transform: `translate(${places[room.id]})` }, parts);
  });
  const viewBox = [-44, -24, 56 * Math.max(...ends) + 88, 44 * ends.length].join(" ");
  fill(element, svg("svg", { viewBox, role: "img", "aria-label": "The mission" }, edges, nodes));
  return nodes;
}
