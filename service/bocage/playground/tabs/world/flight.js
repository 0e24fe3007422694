// A flight over a world, whose chunks come as the camera nears them.

import { add, axesOf, Camera, clamp, scale, Viewer } from "../kit.js";
import { Chunks, SIGHT } from "./chunks.js";

const SUN = { turn: -0.9, tilt: 0.62 };
const [LOWEST, HIGHEST] = [2.5, 1500];
/** Right, up and back. They are places on the keyboard, whatever its letters. */
const KEYS = { KeyW: [0, 0, -1], KeyS: [0, 0, 1], KeyA: [-1, 0, 0], KeyD: [1, 0, 0], KeyE: [0, 0.5, 0], KeyQ: [0, -0.5, 0] };

/** Its eye is in effect its target, so it turns on the spot. The higher it is, the faster it moves. */
class FlyingCamera extends Camera {
  spread = 0.42;
  /** These two set the nearest and the farthest that it draws. */
  distance = 20;
  radius = SIGHT / 25;
  ground = 0;

  get eye() {
    return this.target;
  }

  get altitude() {
    return this.target[1] - this.ground;
  }

  /** It stands `height` over a point, or over the ground if that is higher. */
  frame(_, { over: [x, y, z], height, turn, tilt }) {
    Object.assign(this, { target: [x, Math.max(y, this.ground) + height, z], turn, tilt });
  }

  orbit(right, down) {
    this.turn += right * this.pixel;
    this.tilt = clamp(this.tilt - down * this.pixel, -1, 1.5);
  }

  pan(right, down) {
    this.fly([-right / 300, 0, -down / 300]);
  }

  zoom(factor) {
    this.#step(this.axes.back, -Math.log(factor));
  }

  /** Right, up and back, on the level. */
  fly(seconds) {
    Object.values(axesOf(this.turn, 0)).forEach((axis, way) => this.#step(axis, seconds[way]));
  }

  #step(direction, seconds) {
    this.target = add(this.target, scale(direction, seconds * (12 + 1.5 * this.altitude)));
  }
}

export class Flight {
  #camera = new FlyingCamera();
  #frame;
  #viewer;
  #chunks;
  #request;
  #start;
  #half;
  #drawn;
  #held = new Set();
  #lastFrame;

  constructor(frame) {
    const { signal } = (this.#frame = frame);
    this.#viewer = new Viewer({ label: "The world", camera: this.#camera, onpaint: () => this.#follow(), signal });
    this.element = this.#viewer.element;
    if (!this.#viewer.works) this.#viewer.corner.append("This browser has no WebGL 2.");
    this.element.addEventListener("keydown", ({ code, ctrlKey, metaKey }) => {
      if (!KEYS[code] || ctrlKey || metaKey) return;
      if (!this.#held.size) this.#lastFrame = performance.now();
      this.#held.add(code);
      this.#viewer.show();
    });
    this.element.addEventListener("keyup", ({ code }) => this.#held.delete(code));
    this.element.addEventListener("focusout", () => this.#held.clear());
    signal.addEventListener("abort", () => this.#chunks?.cancel());
  }

  /** `request` is the world's, as JSON. The camera stays where it is, unless the place is another. */
  show(request, { bounds: [, , half] }, { x = 0, y = 0, z = 0, radius = 60 } = {}) {
    const viewer = this.#viewer;
    if (request !== this.#request) {
      this.#chunks?.cancel();
      this.#chunks = new Chunks(JSON.parse(request), half, this.#frame.attempt, () => viewer.show());
      [this.#request, this.#half] = [request, half];
    }
    if (`${[x, y]}` !== this.#start) {
      this.#start = `${[x, y]}`;
      this.#camera.ground = z;
      viewer.frame({ over: [x, z, 60 + radius * 0.6 - y], height: 25 + radius / 5, turn: 0, tilt: 0.24 });
    }
    viewer.show({ view: viewer.framed });
  }

  #follow() {
    const [camera, chunks, viewer, now] = [this.#camera, this.#chunks, this.#viewer, performance.now()];
    for (const code of this.#held) viewer.move("fly", scale(KEYS[code], Math.min(now - this.#lastFrame, 250) / 1000));
    this.#lastFrame = now;
    if (this.#held.size) viewer.show();

    const ground = (camera.ground = Math.max(chunks.groundAt(camera.eye) ?? camera.ground, 0));
    const [x, y, z] = camera.eye;
    const half = this.#half;
    camera.target = [clamp(x, -half, half), clamp(y, ground + LOWEST, ground + HIGHEST), clamp(z, -half, half)];
    chunks.follow(camera);

    // Shadows are cast again for each new scene, so their box moves by steps.
    const reach = 2 ** Math.ceil(Math.log2(120 + 2 * camera.altitude));
    const ahead = add(camera.eye, scale(camera.axes.back, -reach));
    const middle = [ahead[0], ground, ahead[2]].map((value) => (Math.round((3 * value) / reach) * reach) / 3);
    const shaded = { min: middle.map((value) => value - reach), max: middle.map((value) => value + reach) };
    const drawn = JSON.stringify([shaded, chunks.shown.map(({ key }) => key)]);
    if (drawn !== this.#drawn || !viewer.scene.parts) {
      const landscape = { sight: SIGHT, halfSide: half, shaded };
      viewer.scene = { parts: chunks.shown.flatMap(({ parts }) => parts), view: viewer.framed, sun: SUN, landscape };
    }
    this.#drawn = drawn;
    viewer.corner.textContent = `${chunks.shown.length} chunks` + (chunks.missing ? `, and ${chunks.missing} to come` : "");
  }
}
