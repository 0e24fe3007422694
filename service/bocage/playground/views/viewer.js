// A 3D view that orbits. Its camera moves only when the user moves it, or when `frame` is called.

import { picture } from "../frame/dom.js";
import { Camera } from "./camera.js";
import { colour, Pane } from "./pane.js";
import { Renderer } from "./renderer.js";

const DRAFT_PIXELS = 130_000;
const REST_BEFORE_DETAIL = 500;

export class Viewer {
  /** The view that the camera was last fitted to. */
  framed = null;
  /** Whether the user has zoomed or panned since. */
  isZoomed = false;
  /** As renderer.js takes it, with a `view`: the `box`, `turn` and `tilt` that show it well. */
  scene = null;
  #camera;
  #pane;
  #renderer = null;
  #onpaint;
  #isFitted = true;
  #wantsDetail = false;
  #timer = 0;

  /**
   * `grab(ray)` may take a drag for itself, by returning a function of each later ray. `onfit()` follows a Fit.
   * `onpaint()` comes before each frame, and may change the `scene`.
   */
  constructor({ label, grab, onfit, onpaint, signal, camera = new Camera() }) {
    [this.#camera, this.#onpaint] = [camera, onpaint];
    const gestures = {
      drag: (...values) => this.move("orbit", ...values),
      pan: (...values) => this.move("pan", ...values),
      zoom: (factor) => this.move("zoom", factor),
      fit: () => {
        if (!this.scene) return;
        this.frame(this.scene.view);
        onfit?.();
      },
      grab: (x, y) => {
        const follow = grab?.(camera.rayAt(x, y));
        return follow && ((x, y) => follow(camera.rayAt(x, y)));
      },
    };
    this.#pane = new Pane({ name: "viewer", label, gestures, paint: () => this.#paint(), signal });
    ({ element: this.element, corner: this.corner, readings: this.readings } = this.#pane);
    this.#connect(this.#pane.canvas, signal);
  }

  /** False where the browser has no WebGL 2. There, use `showStill`. */
  get works() {
    return Boolean(this.#renderer);
  }

  show(scene = this.scene) {
    this.scene = scene;
    return this.#pane.repaint();
  }

  /** The user's own move, by one of the camera's methods. */
  move(method, ...values) {
    this.#isFitted = false;
    this.isZoomed ||= method !== "orbit";
    this.#camera[method](...values);
  }

  async showStill(blob, signal) {
    const image = await picture(blob, this.#pane.canvas.ariaLabel);
    signal.throwIfAborted();
    image.className = "still";
    this.element.querySelector(".pane-picture").replaceChildren(image);
    this.corner.textContent = "This browser has no WebGL 2, so this is the service's own picture.";
    this.element.querySelector(".pane-buttons")?.remove();
  }

  frame(view, { keepAngles = false } = {}) {
    const { turn, tilt } = keepAngles && !this.#isFitted ? this.#camera : view;
    [this.framed, this.isZoomed] = [view, false];
    this.#isFitted = turn === view.turn && tilt === view.tilt;
    this.#camera.frame(view.box, { ...view, turn, tilt });
  }

  #connect(canvas, signal) {
    const gl = canvas.getContext("webgl2");
    if (!gl) return;
    this.#renderer = new Renderer(gl);
    const restore = () => {
      this.#renderer = new Renderer(gl);
      this.#pane.repaint();
    };
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault(), { signal });
    canvas.addEventListener("webglcontextrestored", restore, { signal });
    // A page may have only a few contexts, and the oldest is dropped for a new one.
    signal.addEventListener("abort", () => gl.getExtension("WEBGL_lose_context")?.loseContext());
  }

  #paint() {
    const { width, height } = this.#pane;
    const camera = Object.assign(this.#camera, { width, height });
    if (!this.#renderer || !this.scene) return;
    if (this.#isFitted) camera.frame(this.framed.box, this.framed); // The pane may have changed its shape.
    this.#onpaint?.();
    this.#pane.resize(this.#ratio(width * height));
    const ground = colour("ground").match(/\d+/g);
    this.#renderer.draw(
      this.scene,
      camera,
      ground.map((channel) => channel / 255),
    );
  }

  /** With no graphics card, a frame is a quick draft, and the full one follows when all is at rest. */
  #ratio(area) {
    const full = Math.min(devicePixelRatio, 2);
    const isDraft = this.#renderer.isSoftware && !this.#wantsDetail;
    clearTimeout(this.#timer);
    this.#wantsDetail = false;
    this.element.dataset.detail = isDraft ? "draft" : "full";
    if (!isDraft) return full;
    this.#timer = setTimeout(() => {
      this.#wantsDetail = true;
      this.#pane.repaint();
    }, REST_BEFORE_DETAIL);
    return Math.min(Math.sqrt(DRAFT_PIXELS / area), full);
  }
}
