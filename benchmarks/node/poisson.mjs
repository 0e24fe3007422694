import PoissonDisk from "fast-2d-poisson-disk-sampling";
import { given, timed } from "./harness.mjs";

let points = 0;
const timing = timed(() => (points = new PoissonDisk({ shape: [given.side, given.side], radius: given.radius }).fill().length));
console.log(JSON.stringify({ ...timing, points }));
