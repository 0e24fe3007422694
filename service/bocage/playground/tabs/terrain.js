// The Terrain tab: a heightmap's mesh in 3D.

import { bodyOf, send, warningsOf } from "../frame/api.js";
import { watch } from "../frame/binding.js";
import { fill, h } from "../frame/dom.js";
import { stemOf } from "../frame/uploads.js";
import { readGlb } from "../views/glb.js";
import { bytes, fillReadings, metres, whole } from "../views/readings.js";
import { middleOf, radiusOf, sizeOf, somePointsOf } from "../views/vectors.js";
import { Viewer } from "../views/viewer.js";
import { cellSizeOf, terrainControls } from "./terrain/controls.js";
import { plinthUnder, wiresOf } from "./terrain/diorama.js";
import { heightmapOf, NO_FILE, optionsFor, readingFields, ROUTE, surveyOf } from "./terrain/heightmap.js";

const ANGLES = { turn: 0.45, tilt: 0.56 };
const SUN = { turn: -1.25, tilt: 0.5 };
const USUAL_WHITE = 480;
const USUAL_ERROR = 1.5;
const WELL_USED = 0.9;
const HEIGHTS = ["minHeight", "maxHeight", "image", "shelf"];

export default {
  route: ROUTE,
  help: "Drag to orbit, Shift-drag to pan, and scroll to zoom.",
  seeded: false,
  options: {
    sample: 1,
    ...NO_FILE,
    minHeight: 0,
    maxHeight: USUAL_WHITE,
    stretched: false, // Black and white were worked out from the heights that the land is to span.
    cellSize: 0, // To suit the file.
    maxError: USUAL_ERROR,
    autoError: false, // The service chooses it, to suit the file.
    wires: false,
  },
  revise: ({ options: before }, { options: after }) =>
    before.stretched && HEIGHTS.some((name) => before[name] !== after[name]) && { stretched: false },
  summary: ({ file, sample, minHeight, maxHeight }) =>
    (file || `Sample ${sample}`) +
    (minHeight === 0 && maxHeight === USUAL_WHITE ? "" : `, ${minHeight} to ${maxHeight} m`),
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
  #frame;
  #viewer;
  #scene = null;
  /** What the controls show of the present file. `serial` counts the files. */
  #known = { serial: 0, heightmap: null, survey: null, maxError: null };

  constructor(frame) {
    this.#frame = frame;
    this.#viewer = new Viewer({ label: "The terrain", signal: frame.signal });
    fill(
      frame.stage,
      watch(
        h("div.terrain", this.#viewer.element),
        () => frame.options.wires,
        () => this.#draw(),
      ),
    );
    fill(frame.controls, terrainControls(frame, this.#known));
  }

  async fields({ options }) {
    const heightmap = await heightmapOf(options);
    this.#learn(options, { heightmap });
    const survey = await surveyOf(heightmap, options);
    this.#learn(options, { heightmap, survey });
    const { minHeight, maxHeight, maxError, autoError, latitude } = options;
    return {
      ...(survey.hasHeights ? { latitude } : { min_height: minHeight, max_height: maxHeight }),
      cell_size: cellSizeOf(options, survey),
      max_error: autoError ? undefined : maxError,
      ...(!heightmap.isSample && readingFields(options)),
    };
  }

  /** A curl command names the user's own file. The sample is on nobody's disk, so it goes in the request. */
  async call({ state, request }) {
    const { file, base64 } = await heightmapOf(state.options);
    const call = { route: ROUTE, stem: stemOf(file.name), suffix: request.format === "png" ? "relief" : undefined };
    return base64 ? { ...call, json: { ...request, heightmap: base64 } } : { ...call, file, query: request };
  }

  /** A file that is at fault is not taken. One that only needs a control set, or the network back, is. */
  async takeFile(file) {
    if (!file.size) throw new Error(`“${file.name}” is empty.`);
    const { options, isKept } = await optionsFor(file);
    const survey = await surveyOf(await heightmapOf(options), options).catch((error) => {
      if (error.isTransient || error.blames("encoding")) return {};
      const refusal = new Error(`“${file.name}” was not taken. ${error.errors[0]?.message ?? error.message}`);
      const asRaw = { title: "Read it as raw heights", apply: () => this.#take({ ...options, encoding: "r16" }) };
      throw Object.assign(refusal, { actions: /\.(raw|r\d+|bin|bil)$/i.test(file.name) ? [asRaw] : [] });
    });
    this.#take({ ...options, ...(survey.hasHeights && { cellSize: 0 }) });
    if (!isKept) throw new Error(`The browser has no room for “${file.name}”, so it will be gone after a reload.`);
  }

  async show({ state: { options }, request, warn }, signal) {
    const heightmap = await heightmapOf(options);
    const get = (format) => send({ route: ROUTE, file: heightmap.file, query: { ...request, format } }, signal);
    const response = await get("glb");
    const glb = await bodyOf(response, "arrayBuffer", signal);
    const {
      parts: [land],
      box,
      triangles,
    } = await readGlb(glb);
    const { pixels } = await surveyOf(heightmap, options);
    if (!this.#viewer.works) await this.#viewer.showStill(await bodyOf(await get("png"), "blob", signal), signal);
    signal.throwIfAborted();

    const [width, relief, depth] = sizeOf(box);
    const everyPixel = pixels && 2 * Math.max(pixels[0] - 1, 1) * Math.max(pixels[1] - 1, 1);
    fillReadings(this.#viewer.readings, {
      Across: metres(Math.max(width, depth)),
      Heights: `${whole(box.min[1])} to ${whole(box.max[1])} m`,
      Relief: metres(relief),
      Triangles: whole(triangles),
      "Of a full grid": everyPixel && `${Number(((100 * triangles) / everyPixel).toPrecision(2))}%`,
      "glTF file": bytes(glb.byteLength),
    });
    this.#known.maxError = Number(Number(response.headers.get("X-Max-Error")).toPrecision(3));
    await this.#stage(land);
    const missing = heightmap.isMissing && {
      message: `This is the sample, as “${options.file}” is not in this browser.`,
    };
    warn([missing, !options.stretched && this.#unusedRange(request, box), ...warningsOf(response)].filter(Boolean));
  }

  #take(changes) {
    const { file, maxError, autoError } = this.#frame.options;
    this.#frame.setOptions({ ...changes, autoError: autoError || maxError === USUAL_ERROR }, { keep: Boolean(file) });
  }

  /** An export, or the last good result, may be of another file than the controls are. */
  #learn(options, { heightmap, survey }) {
    const known = this.#known;
    if (Object.keys({ sample: 0, ...NO_FILE }).some((name) => options[name] !== this.#frame.options[name])) return;
    if (heightmap !== known.heightmap)
      Object.assign(known, { heightmap, survey: heightmap.isSample ? known.survey : null, serial: known.serial + 1 });
    known.survey = survey ?? known.survey;
    this.#frame.update();
  }

  /** A picture with no black or no white does not reach the heights that are set for those. */
  #unusedRange({ min_height: black, max_height: white }, { min: [, low], max: [, high] }) {
    const used = (high - low) / (white - black);
    if (!(used > 0 && used + (2 * this.#known.maxError) / (white - black) < WELL_USED)) return null;
    const tidy = (height) => Math.round(10 * height) / 10;
    const minHeight = black - (low - black) / used;
    const heights = { minHeight: tidy(minHeight), maxHeight: tidy(minHeight + (white - black) / used) };
    const apply = () => this.#frame.setOptions({ ...heights, stretched: true });
    const message = `The picture uses ${Math.round(100 * used)}% of the greys, so the land spans ${whole(low)} to ${whole(high)} m.`;
    return { message, actions: [{ title: `Stretch it to ${whole(black)} to ${whole(white)} m`, apply }] };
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
    return this.#viewer.show({ ...this.#scene, wires: this.#frame.options.wires && wiresOf(this.#scene.parts[0]) });
  }
}
