import * as ROT from "rot-js";
import { given, timed } from "./harness.mjs";

// One map of each size, with its tiles, rooms and doors as JSON. `dugPercentage` is left at its default, 0.2.
let rooms;
function dig() {
  rooms = 0;
  given.sizes.forEach(([width, height], seed) => {
    ROT.RNG.setSeed(seed + 1);
    const digger = new ROT.Map.Digger(width, height);
    const tiles = Array.from({ length: height }, () => Array(width));
    digger.create((x, y, wall) => (tiles[y][x] = wall ? "#" : "."));
    rooms += digger.getRooms().length;
    JSON.stringify({ tiles: tiles.map((row) => row.join("")), rooms: digger.getRooms() });
  });
}

console.log(JSON.stringify({ ...timed(dig), rooms }));
