// The Terrain tab: a heightmap's mesh in 3D.

import { send } from "../frame/api.js";
import { group, slider, toggle } from "../frame/controls.js";
import { fill, h } from "../frame/dom.js";
import { notify } from "../frame/notices.js";
import { readGlb } from "../views/glb.js";
import { bytes, fillReadings, metres, whole } from "../views/readings.js";
import { middleOf, radiusOf, sizeOf, somePointsOf } from "../views/vectors.js";
import { Viewer } from "../views/viewer.js";
import { plinthUnder, wiresOf } from "./terrain/diorama.js";
import { Source } from "./terrain/source.js";

const ROUTE = "v1/terrain";
const USUAL_WIDTH = 1920;
const ANGLES = { turn: 0.45, tilt: 0.56 };
const SUN = { turn: -1.25, tilt: 0.5 };

export default {
  route: ROUTE,
  seeded: false,
  options: { sample: 1, file: "", image: "", shelf: "", minHeight: 0, maxHeight: 480, cellSize: 0, maxError: 1.5, wires: false },
  summary: ({ file, sample, minHeight, maxHeight }) => `${file || `Sample ${sample}`}, ${minHeight} to ${maxHeight} m`,
  style: new URL("terrain.css", import.meta.url),
  formats: [
    { format: "glb", extension: "glb", label: "glTF mesh" },
    { format: "obj", extension: "obj", label: "OBJ mesh" },
    { format: "json", extension: "json", label: "JSON mesh" },
    { format: "png", extension: "png", label: "Shaded relief" },
  ],
  mount: (frame) => new Terrain(frame),
};

class Terrain {
  #readings = h("dl.readings", { "aria-label": "The terrain's figures" });
  #frame;
  #viewer;
  #source;
  #sliders = {};
  #scene = null;
  /** From Lowest to Highest, as it was before the slider that is being dragged was taken up. */
  #range = 0;

  constructor(frame) {
    this.#frame = frame;
    this.#viewer = new Viewer({ label: "The terrain", signal: frame.signal });
    this.#source = new Source(frame, () => stretch(this.#sliders.cellSize, this.#cellSize));
    this.#viewer.element.append(this.#readings);
    fill(frame.stage, h("div.terrain", this.#viewer.element));
    fill(frame.controls, this.#source.element, this.#controls());
    this.#noteRange();
  }

  fields() {
    const { minHeight, maxHeight, maxError } = this.#frame.state.options;
    return { min_height: minHeight, max_height: maxHeight, cell_size: this.#cellSize, max_error: maxError };
  }

  /** A curl command names the user's own file. The sample is on nobody's disk, so it goes in the request. */
  call(request) {
    const { file, base64 } = this.#source;
    return base64 ? { route: ROUTE, json: { ...request, heightmap: base64 } } : { route: ROUTE, file, query: request };
  }

  async show(_, signal) {
    await this.#source.restored;
    const request = this.fields(); // The cell size may follow the file.
    const { file, pixels } = this.#source;
    const get = (format) => send({ route: ROUTE, file, query: { ...request, format } }, signal);
    const glb = await (await get("glb")).arrayBuffer();
    const { parts: [land], box, triangles } = await readGlb(glb);
    if (!this.#viewer.works) await this.#viewer.showStill(await (await get("png")).blob(), signal);
    signal.throwIfAborted();

    const [width, relief, depth] = sizeOf(box);
    const everyPixel = 2 * Math.max(pixels[0] - 1, 1) * Math.max(pixels[1] - 1, 1);
    fillReadings(this.#readings, {
      Across: metres(Math.max(width, depth)),
      Relief: metres(relief),
      Triangles: whole(triangles),
      "Of a full grid": `${Number(((100 * triangles) / everyPixel).toPrecision(2))}%`,
      "glTF file": bytes(glb.byteLength),
    });
    await this.#stage(land);
  }

  /** Until the user sets it, it makes a heightmap of any size about 2 km across. */
  get #cellSize() {
    const cells = Math.max(Math.max(...this.#source.pixels) - 1, 1);
    return this.#frame.state.options.cellSize || Number((USUAL_WIDTH / cells).toPrecision(2));
  }

  #stage(land) {
    const plinth = plinthUnder(land);
    const view = { box: plinth.box, points: [land, plinth].flatMap(somePointsOf), ...ANGLES };
    const { framed } = this.#viewer;
    const growth = framed ? radiusOf(view.box) / radiusOf(framed.box) : 0;
    const rise = framed ? Math.abs(middleOf(view.box)[1] - middleOf(framed.box)[1]) / radiusOf(framed.box) : 0;
    if (growth < 0.75 || growth > 1.2 || rise > 0.08) this.#viewer.frame(view, { keepAngles: true });
    this.#scene = { parts: [land, plinth], view, sun: SUN };
    return this.#draw();
  }

  #draw() {
    if (!this.#scene) return;
    return this.#viewer.show({ ...this.#scene, wires: this.#frame.state.options.wires && wiresOf(this.#scene.parts[0]) });
  }

  #controls() {
    const { state, setOptions } = this.#frame;
    const row = (name, label, hint, min, max, step) => {
      const value = name === "cellSize" ? this.#cellSize : state.options[name];
      const control = (this.#sliders[name] = slider({ label, hint, value, min, max, step, onchange: (to) => this.#set(name, to) }));
      // Real land may be beyond the slider's ends, which then make way for the number that is typed.
      control.addEventListener("change", ({ target }) => stretch(control, target.valueAsNumber), { capture: true });
      control.addEventListener("change", () => this.#noteRange());
      stretch(control, value);
      return control;
    };
    const showWires = (wires) => {
      setOptions({ wires }, { refresh: false });
      this.#draw();
    };
    return [
      group(
        "Land",
        row("maxHeight", "Highest", "The height of white, in metres.", -500, 4000, 5),
        row("minHeight", "Lowest", "The height of black, in metres.", -500, 4000, 5),
        row("cellSize", "Cell size", "Metres from a pixel to the next.", 0.1, 100, 0.1),
      ),
      group(
        "Mesh",
        row("maxError", "Error", "The most metres by which it may miss a pixel.", 0, 30, 0.1),
        toggle({ label: "Show triangles", value: state.options.wires, onchange: showWires }),
      ),
    ];
  }

  #noteRange() {
    const { minHeight, maxHeight } = this.#frame.state.options;
    if (maxHeight > minHeight) this.#range = maxHeight - minHeight;
  }

  /** White may not be below black, so one that passes the other takes the whole range along. */
  #set(name, value) {
    const { minHeight, maxHeight } = this.#frame.state.options;
    const changes = { [name]: value };
    if (name === "minHeight" && value > maxHeight) changes.maxHeight = value + this.#range;
    if (name === "maxHeight" && value < minHeight) changes.minHeight = value - this.#range;
    for (const pushed of Object.keys(changes).slice(1)) {
      stretch(this.#sliders[pushed], changes[pushed]);
      notify(`The land now goes from ${changes.minHeight} to ${changes.maxHeight} m.`);
    }
    this.#frame.setOptions(changes);
  }
}

/** Sets a slider, and moves its ends as far as that takes. */
function stretch(control, value) {
  if (!Number.isFinite(value)) return;
  for (const input of control.querySelectorAll("input")) {
    Object.assign(input, { min: Math.min(input.min, value), max: Math.max(input.max, value) });
  }
  control.update({ value });
}
