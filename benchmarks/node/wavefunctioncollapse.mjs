import wfc from "wavefunctioncollapse";
import { given, timed } from "./harness.mjs";

const { rows, size, side } = given;
const pixels = Uint8Array.from(rows.flat().flatMap((tile) => [tile & 255, tile >> 8, 0, 255]));

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

/** From the example to one finished level, as ours is timed. It starts again after a contradiction. */
function level() {
  const model = new wfc.OverlappingModel(pixels, rows[0].length, rows.length, size, side, side, true, false, 1);
  while (!model.generate(random));
  return model.graphics();
}

console.log(JSON.stringify(timed(level, 3)));
