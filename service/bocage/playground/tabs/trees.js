// The Trees tab: the plant in 3D, its generations, and a wall for it to grow around.

import { pause, postBlob, postJson } from "../frame/api.js";
import { fill, h, picture } from "../frame/dom.js";
import { withCode } from "../frame/editor.js";
import { readGlb } from "../views/glb.js";
import { fillReadings, metres, whole } from "../views/readings.js";
import { radiusOf, sizeOf } from "../views/vectors.js";
import { Viewer } from "../views/viewer.js";
import { Generations, meshControls, meshFields, WallControls } from "./trees/controls.js";
import { stopsFor } from "./trees/endless.js";
import { stagePlant, viewOf } from "./trees/plant.js";
import { boxOf, wallPart } from "./trees/wall.js";

const ROUTE = "v1/trees";
const PAUSE_BEFORE_COUNTING = 200;
const ENDLESS =
  "This grammar keeps growing, so it is stopped at a generation. `iterations: N` sets which. `draw: G` makes another letter draw as F does.";
const [SMALLEST_IN_VIEW, LARGEST_IN_VIEW] = [0.25, 1.9];

const STARTER = `# A limb forks in two, again and again, and ends in leaves. Change a number, and watch.
kind: tree

let forks = 7 in 1..9       # How many times a limb divides.
let spread = 32 in 10..70   # Degrees between a fork and its parent.

bark: furrowed
leaf spray: 12

axiom: trunk(2, 0.4) Limb(forks, 1.5, 0.28)

Limb(n > 0, length, width) -> /(random(70, 110))
    [ +(gauss(spread, 8)) branch(length, width) Limb(n - 1, 0.8 * length, 0.68 * width) ]
    [ -(gauss(spread, 8)) branch(length, width) Limb(n - 1, 0.8 * length, 0.68 * width) ]
Limb(n, length, width) -> [ &(40) leaf(0.9) ] [ ^(40) leaf(0.9) ] leaf(0.9)
Limb(n, length, width) = false -> leaf(0.7)   # A limb that is blocked.
`;

export default {
  route: ROUTE,
  first: "oak",
  starter: STARTER,
  options: { generation: null, wall: null, maxTriangles: 0, lods: 1 },
  style: new URL("trees.css", import.meta.url),
  formats: [
    { format: "glb", extension: "glb", label: "glTF mesh" },
    { format: "obj", extension: "obj", label: "OBJ mesh" },
    { format: "png", extension: "png", label: "PNG picture" },
    { format: "svg", extension: "svg", label: "SVG picture" },
    { format: "json", extension: "json", label: "JSON skeleton" },
    { format: "string", extension: "txt", label: "String of a plain L-system" },
  ],
  mount: (frame) => new Trees(frame),
};

class Trees {
  #readings = h("dl.readings", { "aria-label": "The tree's figures" });
  #note = h("p.pane-note", { role: "status" });
  #frame;
  #viewer;
  #generations;
  #walls;
  #model = null;
  #scene = null;
  #shownGeneration = null;
  #isPlain = false;
  #counts = {};
  #check = null;

  constructor(frame) {
    this.#frame = frame;
    const onfit = () => {
      this.#setScene(this.#scene.view);
      this.#draw();
    };
    this.#viewer = new Viewer({ label: "The tree", grab: (ray) => this.#walls.grab(ray), onfit, signal: frame.signal });
    this.#generations = new Generations(frame);
    this.#walls = new WallControls(frame, { plantBox: () => this.#scene?.view.box, onmove: () => this.#draw() });
    this.#viewer.element.append(this.#readings, this.#note);
    const strip = h("div.strip", this.#generations.element, this.#walls.toggle);
    fill(frame.stage, h("div.trees", this.#viewer.element, strip));
    fill(frame.controls, this.#walls.sliders, meshControls(frame));
  }

  fields() {
    const { wall } = this.#walls;
    return {
      iterations: this.#generations.chosen ?? undefined,
      obstacles: wall ? [{ box: boxOf(wall) }] : undefined,
      ...meshFields(this.#frame.state.options),
    };
  }

  checked(answer) {
    if (!answer.analysis || answer === this.#check) return;
    this.#check = answer;
    this.#isPlain = !answer.analysis.functional;
    const stops = stopsFor(answer);
    this.#generations.stops = stops?.unproved ? null : stops;
  }

  offers(format) {
    return format !== "string" || this.#isPlain;
  }

  async show(request, signal) {
    await this.#grow(request, signal).catch((error) => this.#stopShort(error));
  }

  /** A refusal shows that a grammar which might have been endless is so, as far as this service can tell. */
  #stopShort(error) {
    const stops = error.problem?.iterations_that_fit != null && !this.#generations.stops && stopsFor(this.#check);
    if (!stops) throw error;
    this.#generations.stops = stops;
    this.#frame.refresh();
  }

  async #grow(request, signal) {
    const file = await postBlob(ROUTE, { ...request, lods: undefined, format: "glb" }, signal);
    const model = await readGlb(await file.arrayBuffer());
    if (!this.#viewer.works) {
      await this.#viewer.showStill(await postBlob(ROUTE, { ...request, format: "png" }, signal), signal);
    }
    signal.throwIfAborted();
    this.#stage(model, request.iterations ?? null);
    this.#describe(model);
    await this.#draw();
    this.#count(model, request, signal).catch((error) => this.#stopShort(error)).catch(this.#frame.fail);
  }

  async preview(request, signal) {
    // The library's are left to finish: cancelling a long one would cost the service a worker, just as one is picked.
    return picture(await postBlob(ROUTE, { ...request, format: "png" }, request.library ? undefined : signal));
  }

  #stage(model, generation) {
    const [viewer, view] = [this.#viewer, viewOf(model)];
    if (!viewer.framed || (model.box && this.#isLost(view, generation))) {
      viewer.frame(view, { keepAngles: view.isFlat === viewer.framed?.isFlat });
    }
    [this.#model, this.#shownGeneration] = [model, generation];
    this.#setScene(view);
  }

  #setScene(view) {
    const viewer = this.#viewer;
    this.#scene = stagePlant(this.#model, view, viewer.framed);
    if (viewer.works) viewer.corner.textContent = `Squares of ${metres(this.#scene.ground.square)}`;
  }

  /**
   * The camera holds still through edits, and while a tree grows up, unless the plant would be lost from sight.
   * A plain L-system is another figure in each generation, often three times the size, so each is fitted.
   */
  #isLost(view, generation) {
    const { framed } = this.#viewer;
    const growth = radiusOf(view.box) / radiusOf(framed.box);
    if (growth > LARGEST_IN_VIEW) return true;
    if (this.#isPlain) return generation !== this.#shownGeneration || growth < 0.5 || growth > 1.3 || view.isFlat !== framed.isFlat;
    return generation === null && (growth < SMALLEST_IN_VIEW || (framed.isFlat && !view.isFlat));
  }

  #draw() {
    const [scene, { wall }] = [this.#scene, this.#walls];
    return scene && this.#viewer.show({ ...scene, parts: wall ? [...scene.parts, wallPart(wall)] : scene.parts });
  }

  #describe({ box, triangles }) {
    const [width, height, depth] = box ? sizeOf(box) : [0, 0, 0];
    const sizes = { Height: metres(height), Spread: metres(Math.max(width, depth)), Triangles: whole(triangles) };
    fillReadings(this.#readings, { ...sizes, ...this.#counts });
  }

  /** Only the JSON has these figures and the warnings. It is asked for after the picture, so as not to delay that. */
  async #count(model, request, signal) {
    await pause(PAUSE_BEFORE_COUNTING, signal);
    const { segments, leaves, stats, warnings } = await postJson(ROUTE, request, signal);
    this.#counts = {
      Segments: whole(segments.length),
      Leaves: leaves.length ? whole(leaves.length) : null,
      Blocked: request.obstacles ? whole(stats.blocked) : null,
    };
    this.#describe(model);
    const surprise = warnings.find(({ code }) => code === "no-room" || code === "nothing-grown");
    const note = this.#generations.stops ? (surprise?.message ?? ENDLESS) : request.iterations == null && surprise?.message;
    fill(this.#note, note && withCode(note));
    await this.#generations.learn(request, stats, (whole) => postJson(ROUTE, whole, signal));
  }
}
