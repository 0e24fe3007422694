// The Terrain tab: the mesh of generated land, or of a heightmap, in 3D.

import {
  base64Of, bodyOf, bytes, fill, fillReadings, h, metres, middleOf, radiusOf, readGlb, send, sizeOf, somePointsOf,
  stemOf, Viewer, warningsOf, watch, whole
} from "./kit.js";
import { cellSizeOf, terrainControls } from "./terrain/controls.js";
import { plinthUnder, wiresOf } from "./terrain/diorama.js";
import { heightmapOf, NO_FILE, optionsFor, readingFields, ROUTE, surveyOf } from "./terrain/heightmap.js";
import { LAND_ROUTE, landOf, waterOf } from "./terrain/land.js";
import { sketchPad } from "./terrain/sketch.js";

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
    sample: 1, // The seed of generated land, whose sea is at `minHeight` and whose top is at `maxHeight`.
    shape: "mountains",
    sketch: "",
    size: 0,
    ...NO_FILE,
    minHeight: 0,
    maxHeight: USUAL_WHITE,
    stretched: false, // Black and white were worked out from the heights that the land is to span.
    cellSize: 0, // To suit the file.
    maxError: USUAL_ERROR,
    autoError: false, // The service chooses it, to suit the file.
    wires: false,
  },
  fresh: { shape: "island", size: 5000 },
  revise: ({ options: before }, { options: after }) =>
    before.stretched && HEIGHTS.some((name) => before[name] !== after[name]) && { stretched: false },
  summary: ({ file, shape, sample, minHeight, maxHeight }) =>
    (file || `${shape}, seed ${sample}`) +
    (minHeight === 0 && maxHeight === USUAL_WHITE ? "" : `, ${minHeight} to ${maxHeight} m`),
  formats: [
    { format: "glb", label: "glTF mesh" },
    { format: "obj", label: "OBJ mesh" },
    { format: "json", label: "JSON mesh" },
    { format: "png", label: "Shaded relief" },
    { format: "land/glb", extension: "glb", label: "glTF with its water, the sea at 0" },
    { format: "land/heightmap", extension: "png", label: "Heightmap" },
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
    fill(frame.controls, terrainControls(frame, this.#known, sketchPad(frame)));
  }

  async fields({ options }, _, signal) {
    const { minHeight, maxHeight, maxError, autoError, latitude } = options;
    const heightmap = await heightmapOf(options);
    const max_error = autoError ? undefined : maxError;
    this.#learn(options, { heightmap });
    if (!heightmap) {
      const { request, low, high } = await landOf(options, signal);
      return { min_height: minHeight + low, max_height: minHeight + high, cell_size: request.cell_size, max_error };
    }
    const survey = await surveyOf(heightmap, options);
    this.#learn(options, { heightmap, survey });
    return {
      ...(survey.hasHeights ? { latitude } : { min_height: minHeight, max_height: maxHeight }),
      cell_size: cellSizeOf(options, survey),
      max_error,
      ...readingFields(options),
    };
  }

  offers(format) {
    return !(this.#known.heightmap && format.includes("/"));
  }

  /** A curl command names the user's own file. Generated land is on nobody's disk, so it goes in the request. */
  async call({ state: { options }, request }) {
    const { file, request: land } = (await heightmapOf(options)) ?? (await landOf(options));
    const call = { route: ROUTE, stem: stemOf(file.name), suffix: request.format === "png" ? "relief" : undefined };
    const [, format] = request.format.split("/");
    if (!land) return { ...call, file, query: request };
    if (format) return { ...call, route: LAND_ROUTE, json: { ...land, format } };
    return { ...call, json: { ...request, heightmap: base64Of(await file.arrayBuffer()) } };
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
    const source = heightmap ?? (await landOf(options, signal));
    const get = (format) => send({ route: ROUTE, file: source.file, query: { ...request, format } }, signal);
    const response = await get("glb");
    const glb = await bodyOf(response, "blob", signal);
    const {
      parts: [land],
      box,
      triangles,
    } = await readGlb(glb);
    const { pixels } = heightmap ? await surveyOf(heightmap, options) : source;
    const maxError = Number(Number(response.headers.get("X-Max-Error")).toPrecision(3));
    const water = heightmap ? [] : await waterOf(source, options.minHeight, maxError, signal);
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
      "glTF file": bytes(glb.size),
    });
    this.#known.maxError = maxError;
    await this.#stage(land, water, options.minHeight);
    const missing = options.file && { message: `This is other land, as “${options.file}” is not in this browser.` };
    warn([heightmap ? !options.stretched && this.#unusedRange(request, box) : missing, ...warningsOf(response)].filter(Boolean));
  }

  #take(changes) {
    const { file, maxError, autoError } = this.#frame.options;
    this.#frame.setOptions({ ...changes, autoError: autoError || maxError === USUAL_ERROR }, { keep: Boolean(file) });
  }

  /** An export, or the last good result, may be of another file than the controls are. */
  #learn(options, { heightmap, survey }) {
    const known = this.#known;
    if (Object.keys(NO_FILE).some((name) => options[name] !== this.#frame.options[name])) return;
    if (heightmap !== known.heightmap) Object.assign(known, { heightmap, survey: null, serial: known.serial + 1 });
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

  #stage(land, water, level) {
    const plinth = plinthUnder(land);
    const view = { box: plinth.box, points: [land, plinth].flatMap(somePointsOf), ...ANGLES };
    const { framed } = this.#viewer;
    const growth = framed ? radiusOf(view.box) / radiusOf(framed.box) : 0;
    const rise = framed ? Math.abs(middleOf(view.box)[1] - middleOf(framed.box)[1]) / radiusOf(framed.box) : 0;
    if (growth < 0.75 || growth > 1.2 || rise > 0.08) this.#viewer.frame(view, { keepAngles: true });
    const sea = water.filter(({ node }) => node === "sea").map(({ colour }) => ({ ...plinthUnder(land, level), colour }));
    this.#scene = { parts: [land, plinth, ...water, ...sea], view, sun: SUN };
    return this.#draw();
  }

  #draw() {
    if (!this.#scene) return;
    return this.#viewer.show({ ...this.#scene, wires: this.#frame.options.wires && wiresOf(this.#scene.parts[0]) });
  }
}
