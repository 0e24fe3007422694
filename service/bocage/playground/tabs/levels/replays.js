// A solution as a series of positions. Each replay is `{length, describe(step), draw(step, signal)}`.

import { h } from "../kit.js";

const TILE = 64;
const MOST_PIXELS = 1600;
const WIDEST = 2.4;
const TAIL = 14;
const TRAIL = "#ec6834";
const WAYS = { "0,-1": "up", "0,1": "down", "-1,0": "left", "1,0": "right" };
const TAKEN = { key: "takes a key", door: "opens a door", treasure: "takes a treasure", coin: "takes a coin" };

/** Null where there is nothing to step through. */
export async function replayOf({ recipe, dna }, answers, signal) {
  const play = GAMES[recipe.problem.name];
  if (play) return gameReplay(play, await answers.json(recipe.solve(dna), signal), recipe, dna, answers);
  if (!recipe.tiled) return null;
  const map = await answers.json(recipe.render(dna, { format: "tmj", solution: true }), signal);
  const line = map.layers.find(({ name }) => name === "solution")?.objects[0].polyline;
  if (!(line?.length > 1)) return null;
  const { image } = await answers.picture(recipe.render(dna, { format: "tileset", tile_size: TILE }), signal);
  return walkReplay(
    map,
    line.map(({ x, y }) => [x, y].map((pixels) => Math.floor(pixels / map.tilewidth))),
    image,
  );
}

/** Each gives the DNA after a move, and the move in words. */
const GAMES = {
  sticks(dna, [pile, taken]) {
    const piles = dna.split(" ").map((size, at) => (at === pile - 1 ? size - taken : size));
    return [piles.join(" "), `takes ${taken} from pile ${pile}`];
  },
  connect(dna, [column, row], recipe) {
    const count = (piece) => recipe.rowsOf(dna).join("").split(piece).length;
    const rows = dna.split("\n").map((letters) => [...letters]);
    const piece = count("x") > count("o") ? "o" : "x";
    rows[row - 1][column - 1] = piece;
    return [rows.map((letters) => letters.join("")).join("\n"), `${piece} in column ${column}, row ${row}`];
  },
};

function gameReplay(play, { moves }, recipe, dna, answers) {
  const positions = [[dna, ""]];
  for (const move of moves ?? []) positions.push(play(positions.at(-1)[0], move, recipe));
  return (
    positions.length > 1 && {
      length: positions.length - 1,
      describe: (step) => `player ${2 - (step % 2)}, ${positions[step][1]}`,
      draw: async (step, signal) =>
        h("img", { alt: "", src: (await answers.picture(recipe.render(positions[step][0]), signal)).url }),
    }
  );
}

/** `map` is a Tiled map, `trail` the cells that the player passes, and `tileset` the map's picture of its tiles. */
function walkReplay({ width, height, layers: [{ data }], tilesets: [{ tiles }] }, trail, tileset) {
  const roles = tiles.map(({ type }) => type);
  const steps = walk(
    data.map((gid) => roles[gid - 1]),
    trail.map(([x, y]) => y * width + x),
  );
  const pushes = steps.at(-1).pushes;
  const columns = Math.min(width, Math.max(Math.ceil(WIDEST * height), 30));
  const side = Math.max(Math.min(TILE, Math.floor(MOST_PIXELS / Math.max(columns, height))), 2);
  const canvas = h("canvas", { width: columns * side, height: height * side });

  const draw = (step) => {
    const cells = data.map((gid) => roles[gid - 1]);
    for (const { changes } of steps.slice(0, step + 1)) Object.assign(cells, changes);
    const left = Math.min(Math.max(trail[step][0] - Math.floor(columns / 2), 0), width - columns); // It follows the player.
    const pen = canvas.getContext("2d");
    pen.setTransform(side, 0, 0, side, -left * side, 0);
    cells.forEach((role, at) =>
      pen.drawImage(tileset, roles.indexOf(role) * TILE, 0, TILE, TILE, at % width, Math.floor(at / width), 1, 1),
    );
    paintWalker(pen, trail.slice(Math.max(step - TAIL, 0), step + 1), !roles.includes("player"));
    const { pushedTo } = steps[step];
    if (pushedTo != null) pen.strokeRect((pushedTo % width) + 0.05, Math.floor(pushedTo / width) + 0.05, 0.9, 0.9);
    return canvas;
  };
  const describe = (step) => {
    const way = WAYS[trail[step].map((place, axis) => place - trail[step - 1][axis])];
    const { pushedTo, taken } = steps[step];
    return [way, pushedTo != null && `push ${steps[step].pushes} of ${pushes}`, TAKEN[taken]]
      .filter(Boolean)
      .join(", ");
  };
  return { length: trail.length - 1, describe, draw };
}

/** For each step, the cells that it changes. Sokoban's player is a tile, and pushes the crate that it walks into. */
function walk(cells, places) {
  let pushes = 0;
  return places.map((at, step) => {
    const [from, changes] = [places[step - 1], {}];
    const put = (place, thing) => {
      const isGoal = cells[place].endsWith("goal");
      cells[place] = changes[place] = thing ? thing + (isGoal ? "_on_goal" : "") : isGoal ? "goal" : "floor";
    };
    const taken = cells[at] in TAKEN ? cells[at] : null;
    const pushedTo = step > 0 && cells[at].startsWith("crate") ? 2 * at - from : null;
    if (taken) cells[at] = changes[at] = taken === "coin" ? "empty" : "floor";
    if (pushedTo != null) put(pushedTo, "crate");
    if (step > 0 && cells[from].startsWith("player")) [[from], [at, "player"]].forEach((change) => put(...change));
    return { changes, taken, pushedTo, pushes: (pushes += Number(pushedTo != null)) };
  });
}

/** Only the last few steps, fading, so that a way that crosses itself can be followed. */
function paintWalker(pen, tail, needsMarker) {
  Object.assign(pen, { strokeStyle: TRAIL, fillStyle: TRAIL, lineWidth: 0.1, lineCap: "round" });
  tail.slice(1).forEach(([x, y], at) => {
    const [[fromX, fromY], reach] = [tail[at], at === tail.length - 2 && !needsMarker ? 0.6 : 1];
    pen.globalAlpha = 1 - (tail.length - 2 - at) / TAIL;
    pen.stroke(new Path2D(`M${fromX + 0.5} ${fromY + 0.5}l${(x - fromX) * reach} ${(y - fromY) * reach}`));
  });
  pen.globalAlpha = 1;
  if (!needsMarker) return;
  pen.beginPath();
  pen.arc(tail.at(-1)[0] + 0.5, tail.at(-1)[1] + 0.5, 0.32, 0, 2 * Math.PI);
  pen.fill();
  pen.strokeStyle = "#fff";
  pen.stroke();
}
