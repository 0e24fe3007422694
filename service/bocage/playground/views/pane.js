// What the 3D view and the map share: a canvas that fills its frame, takes gestures, and is painted only on demand.

import { h, token } from "../frame/dom.js";
import { listenForGestures } from "./gestures.js";

const BUTTON_ZOOM = 1.4;
const KEYS = "Move with the arrows, with or without Shift. Zoom with + and -. Home fits it to the view.";

const colours = new Map();
addEventListener("themechange", () => colours.clear());

/** A colour of the style sheet, as `rgb(...)`. */
export function colour(name) {
  if (!colours.has(name)) colours.set(name, token(`--${name}`));
  return colours.get(name);
}

export class Pane {
  width = 0;
  height = 0;
  #paint;
  #coming = null;

  /** Each of the `gestures` is followed by a `paint()`. `signal` says when the pane is done with. */
  constructor({ name, label, gestures, paint, signal }) {
    const [drag, pan, zoom, fit] = ["drag", "pan", "zoom", "fit"].map((gesture) => (...values) => {
      gestures[gesture](...values);
      this.repaint();
    });
    const button = (text, title, onclick) => h("button", { title, "aria-label": title, onclick }, text);
    this.#paint = paint;
    this.canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": label, "aria-description": KEYS });
    this.corner = h("div.pane-corner");
    this.readings = h("dl.readings.output", { "aria-label": "Figures" });
    const buttons = h(
      "div.pane-buttons",
      button("+", "Zoom in", () => zoom(BUTTON_ZOOM)),
      button("−", "Zoom out", () => zoom(1 / BUTTON_ZOOM)),
      button("Fit", "Fit to the view", () => fit()),
    );
    // The figures and the buttons stand beside the picture, so that they hide none of it.
    this.element = h(
      `div.pane.${name}`,
      h("div.pane-picture.output", this.canvas),
      h("div.pane-bar", this.readings, this.corner, buttons),
    );
    listenForGestures(this.canvas, { drag, pan, zoom, fit, grab: gestures.grab });

    const sizes = new ResizeObserver(([{ contentRect }]) => {
      [this.width, this.height] = [contentRect.width, contentRect.height];
      this.repaint();
    });
    sizes.observe(this.canvas);
    addEventListener("themechange", () => this.repaint(), { signal });
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      this.width = this.height = 0;
    });
  }

  /** Resolves once it is painted. Any number of calls within a frame cost one painting. */
  repaint() {
    this.#coming ??= new Promise(requestAnimationFrame).then(() => {
      this.#coming = null;
      if (this.width && this.height) return this.#paint();
    });
    return this.#coming;
  }

  /** Gives the canvas so many pixels for each CSS pixel. */
  resize(ratio) {
    for (const side of ["width", "height"]) {
      const pixels = Math.max(Math.round(this[side] * ratio), 1);
      if (this.canvas[side] !== pixels) this.canvas[side] = pixels;
    }
  }
}
