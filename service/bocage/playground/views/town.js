// Paints a town on a canvas: the land, then blocks, lots and houses, then the roads in their casings, the widest on top.

import { h } from "../frame/dom.js";
import { penOf } from "./map.js";
import { colour } from "./pane.js";

const NARROWEST_LOT = 4;
const NARROWEST_CASED = 2.2;
const LAND_MARGIN = 24;
const THUMBNAIL = [400, 320];
const RANKS = ["minor", "middling", "major"];
const LEAST_PIXELS = { minor: 0.9, middling: 1.6, major: 2.4 };

/** Traces an answer of `/v1/roads` once, so that each frame has only to fill and stroke. `land` is its relief map. */
export function traceTown(answer, { size, water = [] }, relief, land) {
  const buildingsByBlock = groupBy(answer.buildings, ({ lot }) => answer.lots[lot].block);
  const lotsByBlock = groupBy(answer.lots, (lot) => lot.block);
  const blocks = answer.blocks.map(({ polygon, open }, number) => {
    const buildings = buildingsByBlock.get(number) ?? [];
    const lots = answer.buildings.length ? buildings.map(({ lot }) => answer.lots[lot]) : (lotsByBlock.get(number) ?? []);
    const lotsThat = (interior) => outline(lots.filter((lot) => lot.interior === interior).map((lot) => lot.polygon));
    const houses = outline(buildings.map(({ footprint }) => footprint));
    return { path: outline(open ? [] : [polygon]), bounds: boundsOf(polygon), lots: lots.length && [false, true].map(lotsThat), houses };
  });
  return {
    size,
    relief,
    land,
    blocks,
    squares: [false, true].map((paved) => outline(answer.squares.filter((one) => one.paved === paved).map((one) => one.polygon))),
    water: outline(water),
    hasLots: answer.lots.length > 0,
    classes: classesOf(answer),
  };
}

/** `pen` is in metres, with y north. `view` has `scale`, in pixels a metre, and the `bounds` that are in sight. */
export function paintTown(pen, town, view) {
  const [width, height] = town.size;
  const sheet = [-width / 2, -height / 2, width, height];
  const fill = (path, name) => {
    pen.fillStyle = colour(`map-${name}`);
    pen.fill(path, "evenodd");
  };
  const stroke = (path, name, pixels, cap = "round") => {
    pen.strokeStyle = colour(`map-${name}`);
    Object.assign(pen, { lineWidth: pixels / view.scale, lineCap: cap, lineJoin: "round" });
    pen.stroke(path);
  };
  const drawOver = (...picture) => {
    pen.scale(1, -1);
    pen.drawImage(...picture, ...sheet);
    pen.scale(1, -1);
  };

  pen.save();
  pen.beginPath();
  pen.rect(...sheet);
  pen.clip();
  pen.fillStyle = colour("map-land");
  pen.fillRect(...sheet);
  if (town.land) drawOver(town.land, LAND_MARGIN, LAND_MARGIN, ...Array(2).fill(town.land.width - 2 * LAND_MARGIN));
  paintBlocks(town, view, fill, stroke);
  town.squares.forEach((path, paved) => fill(path, paved ? "minor" : "green"));
  if (town.relief) drawOver(town.relief);
  fill(town.water, "water");
  stroke(town.water, "shore", 1);
  pen.restore();
  paintRoads(town.classes, view, stroke);
  const places = new Path2D(view.places?.map(([x, y]) => `M${x * width},${y * height}h0.01`).join(""));
  stroke(places, "bridge", 14);
  stroke(places, "loop", 10);
}

/** The town's whole width, as a small picture. */
export function thumbnailOf(town) {
  const [width, height] = THUMBNAIL;
  const canvas = h("canvas", { width: 1.5 * width, height: 1.5 * height });
  const [pen, scale, half] = [penOf(canvas), width / town.size[0], town.size[0] / 2];
  pen.setTransform(1.5 * scale, 0, 0, -1.5 * scale, canvas.width / 2, canvas.height / 2);
  paintTown(pen, town, { scale, bounds: [-half, -half, half, half] });
  return canvas;
}

function paintBlocks({ blocks, hasLots }, { scale, bounds }, fill, stroke) {
  const [west, south, east, north] = bounds;
  const lotPixels = 20 * scale;
  for (const { path, lots, houses, bounds: [left, bottom, right, top] } of blocks) {
    if (right < west || left > east || top < south || bottom > north) continue;
    fill(path, hasLots ? "yard" : "block");
    if (!lots) continue;
    fill(lots[0], "lot");
    if (lotPixels > NARROWEST_LOT) lots.forEach((each) => stroke(each, "fence", Math.min(lotPixels / 16, 1), "butt"));
    fill(houses, "house");
  }
}

/** All the casings go under all the fills, so that junctions are open. */
function paintRoads(classes, { scale, marksLoops }, stroke) {
  const sized = classes.map((each) => {
    const pixels = Math.max(each.width * scale, LEAST_PIXELS[each.rank]);
    return { ...each, pixels, rim: Math.min(0.5 + pixels / 4, 1.8), isLine: each.rank === "minor" && pixels < NARROWEST_CASED };
  });
  for (const { rank, all, bridges, pixels, rim, isLine } of sized) {
    if (!isLine) all.forEach((path) => stroke(path, `${rank}-casing`, pixels + rim));
    bridges.forEach((path) => stroke(path, "bridge", pixels + 2 * rim + 1, "butt"));
  }
  for (const { rank, all, loops, pixels, isLine } of sized) {
    all.forEach((path) => (isLine ? stroke(path, "lane", Math.max(pixels / 2, 0.8)) : stroke(path, rank, pixels)));
    if (marksLoops) loops.forEach((path) => stroke(path, "loop", Math.max(pixels, 1.6)));
  }
}

/** From the narrowest up. A class's rank is by its width beside the commonest class, as in the service's own maps. */
function classesOf({ nodes, edges }) {
  const groups = [...groupBy(edges, (edge) => edge.class).values()].sort((a, b) => a[0].width - b[0].width);
  const usual = groups.reduce((a, b) => (b.length > a.length ? b : a), groups[0])?.[0].width;
  return groups.map((group) => {
    const [{ class: name, width }] = group;
    const isMajor = name === "highway" || (width > 0.9 * groups.at(-1)[0].width && width >= 1.8 * usual);
    return {
      name,
      width,
      rank: RANKS[isMajor ? 2 : Number(width > usual)],
      all: lines(group, nodes),
      bridges: lines(group.filter((edge) => edge.bridge), nodes),
      loops: lines(group.filter((edge) => edge.made_by === "loops"), nodes),
    };
  });
}

/** In batches, since the time to stroke a path grows faster than its length. */
function lines(edges, nodes) {
  const paths = [];
  edges.forEach(({ source, target }, number) => {
    if (number % 32 === 0) paths.push(new Path2D());
    paths.at(-1).moveTo(nodes[source].x, nodes[source].y);
    paths.at(-1).lineTo(nodes[target].x, nodes[target].y);
  });
  return paths;
}

function outline(polygons) {
  const path = new Path2D();
  for (const ring of polygons.flatMap((polygon) => polygon.coordinates)) {
    ring.forEach(([x, y], number) => (number ? path.lineTo(x, y) : path.moveTo(x, y)));
  }
  return path;
}

function boundsOf({ coordinates: [ring] }) {
  const ends = (pick) => [0, 1].map((axis) => ring.reduce((end, point) => pick(end, point[axis]), ring[0][axis]));
  return [...ends(Math.min), ...ends(Math.max)];
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
