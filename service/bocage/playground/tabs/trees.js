// The Trees tab: the plant in 3D, its generations, and a wall for it to grow around.

import {
  bodyOf, fill, fillReadings, h, metres, pause, postBlob, postJson, postPicture, readGlb, send, sizeOf, Viewer,
  warningsOf, whole
} from "./kit.js";
import { meshControls, meshFields, WallControls } from "./trees/controls.js";
import { Generations, iterationsOf } from "./trees/generations.js";
import { needsFraming, stagePlant, viewOf } from "./trees/plant.js";
import { boxOf, wallOf, wallPart } from "./trees/wall.js";

const ROUTE = "v1/trees";
const PAUSE_BEFORE_COUNTING = 200;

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
  help: "Drag to orbit, Shift-drag to pan, and scroll to zoom.",
  first: "oak",
  starter: STARTER,
  options: { generation: null, wall: null, maxTriangles: 0, lods: 1 },
  ofGrammar: ["generation", "wall"],
  revise: (before, after) => iterationsOf(before.source) !== iterationsOf(after.source) && { generation: null },
  summary: ({ generation, wall }) =>
    [generation !== null && `generation ${generation}`, wall && "a wall"].filter(Boolean).join(", "),
  formats: [
    { format: "glb", label: "glTF mesh" },
    { format: "obj", label: "OBJ mesh" },
    { format: "png", label: "PNG picture" },
    { format: "svg", label: "SVG picture" },
    { format: "json", label: "JSON skeleton" },
    { format: "string", extension: "txt", label: "String of a plain L-system" },
  ],
  mount: (frame) => new Trees(frame),
};

class Trees {
  #frame;
  #viewer;
  #generations;
  #model = null;
  #scene = null;
  #isPlain = false;

  constructor(frame) {
    this.#frame = frame;
    const walls = new WallControls(frame, { plantBox: () => this.#scene?.view.box, onmove: () => this.#draw() });
    const onfit = () => {
      this.#setScene(this.#scene.view);
      this.#draw();
    };
    this.#viewer = new Viewer({ label: "The tree", grab: (ray) => walls.grab(ray), onfit, signal: frame.signal });
    this.#generations = new Generations(frame);
    fill(
      frame.stage,
      h("div.trees", this.#viewer.element, h("div.strip.inline", this.#generations.element, walls.toggle)),
    );
    fill(frame.controls, walls.sliders, meshControls(frame));
  }

  fields({ options }, check) {
    const wall = wallOf(options);
    const iterations = this.#generations.inForce(options, check) ?? undefined;
    return { iterations, obstacles: wall ? [{ box: boxOf(wall) }] : undefined, ...meshFields(options) };
  }

  offers(format) {
    return format !== "string" || this.#isPlain;
  }

  async show({ request, check, warn }, signal) {
    try {
      const warnings = await this.#grow(request, check, signal);
      warn([...this.#generations.warnings(request, check), ...warnings]);
      await this.#count(request, check, signal);
    } catch (error) {
      if (signal.aborted || !this.#generations.provesEndless(error, check)) throw this.#generations.withWayOut(error);
      this.#frame.refresh();
    }
  }

  async preview(request, signal) {
    // The library's are left to finish: cancelling a long one would cost the service a worker, just as one is picked.
    return postPicture(ROUTE, request, "png", request.library ? undefined : signal);
  }

  async #grow(request, check, signal) {
    const viewer = this.#viewer;
    const response = await send({ route: ROUTE, json: { ...request, lods: undefined, format: "glb" } }, signal);
    const model = await readGlb(await bodyOf(response, "blob", signal));
    if (!viewer.works) await viewer.showStill(await postBlob(ROUTE, { ...request, format: "png" }, signal), signal);
    signal.throwIfAborted();

    const [view, isPlain, generation] = [viewOf(model), !check.analysis.functional, request.iterations ?? null];
    const isStepping = generation !== this.#model?.generation;
    if (
      !viewer.framed ||
      (model.box && needsFraming(view, viewer, { isPlain, isStepping, isGrown: generation === null }))
    ) {
      viewer.frame(view, { keepAngles: view.isFlat === viewer.framed?.isFlat });
    }
    [this.#model, this.#isPlain] = [{ ...model, generation }, isPlain];
    this.#setScene(view);
    this.#describe({ Segments: "…" });
    await this.#draw();
    return warningsOf(response);
  }

  /** Only the JSON has these figures. It is asked for after the picture, so as not to delay that. */
  async #count(request, check, signal) {
    await pause(PAUSE_BEFORE_COUNTING, signal);
    const { segments, leaves, stats } = await postJson(ROUTE, request, signal);
    signal.throwIfAborted();
    this.#describe({
      Segments: whole(segments.length),
      Leaves: leaves.length ? whole(leaves.length) : null,
      Blocked: request.obstacles ? whole(stats.blocked) : null,
    });
    await this.#generations.learn(request, check, stats, (grown) => postJson(ROUTE, grown, signal));
  }

  #setScene(view) {
    const viewer = this.#viewer;
    this.#scene = stagePlant(this.#model, view, viewer.framed);
    viewer.element.classList.toggle("flat", view.isFlat);
    if (viewer.works) viewer.corner.textContent = `Squares of ${metres(this.#scene.ground.square)}`;
  }

  #draw() {
    const [scene, wall] = [this.#scene, wallOf(this.#frame.options)];
    return scene && this.#viewer.show({ ...scene, parts: wall ? [...scene.parts, wallPart(wall)] : scene.parts });
  }

  #describe(counts) {
    const { box, triangles } = this.#model;
    const [width, height, depth] = box ? sizeOf(box) : [0, 0, 0];
    const sizes = { Height: metres(height), Spread: metres(Math.max(width, depth)), Triangles: whole(triangles) };
    fillReadings(this.#viewer.readings, { ...sizes, ...counts });
  }
}
