// A map, which pans and zooms.

import { h } from "../frame/dom.js";
import { Pane } from "./pane.js";
import { metres } from "./readings.js";
import { clamp, roundBelow } from "./vectors.js";

const MARGIN = 14;
const MOST_PIXELS_A_METRE = 8;
const LONGEST_SCALE_BAR = 120;

export class MapView {
  #pane;
  #sheet = null;
  /** The point in the middle, as shares of the map's size, and the zoom beyond that which fits it all in. */
  #place = { x: 0, y: 0, zoom: 1 };
  #bar = h("span.scale-bar");

  /** `onclick(place, reach)` is given shares of the map's size: where a click was, and how near counts as on a mark. */
  constructor(signal, onclick) {
    const pan = (right, down) => this.#pan(right, down);
    const gestures = {
      drag: pan,
      pan,
      zoom: (...values) => this.#zoom(...values),
      fit: () => (this.#place = { x: 0, y: 0, zoom: 1 }),
    };
    this.#pane = new Pane({ name: "map", label: "The map", gestures, paint: () => this.#paint(), signal });
    this.#pane.corner.append(this.#bar);
    this.element = this.#pane.element;
    const { canvas } = this.#pane;
    let pressed;
    canvas.addEventListener("pointerdown", (event) => (pressed = event));
    canvas.addEventListener("click", ({ x, y, offsetX, offsetY }) => {
      if (!this.#sheet || Math.hypot(x - pressed.x, y - pressed.y) > 4) return;
      const [side, { width, height }] = [this.#sheet.size[0] * this.#scale, this.#pane];
      const place = [this.#place.x + (offsetX - width / 2) / side, this.#place.y - (offsetY - height / 2) / side];
      if (place.every((share) => Math.abs(share) < 0.5)) onclick(place, 10 / side);
    });
  }

  /** A sheet is `{size, paint(pen, view)}`. `pen` is in metres, with y north. `view` has the `scale` and the `bounds` in sight. */
  show(sheet) {
    this.#sheet = sheet;
    return this.#pane.repaint();
  }

  /** Pixels a metre. */
  get #scale() {
    const { width, height } = this.#pane;
    const [across, down] = this.#sheet.size;
    return this.#place.zoom * Math.min((width - 2 * MARGIN) / across, (height - 2 * MARGIN) / down);
  }

  #pan(right, down) {
    if (!this.#sheet) return;
    const [width, height] = this.#sheet.size.map((side) => side * this.#scale);
    this.#place.x = clamp(this.#place.x - right / width, -0.5, 0.5);
    this.#place.y = clamp(this.#place.y + down / height, -0.5, 0.5);
  }

  /** What is under the pointer stays there. */
  #zoom(factor, x = this.#pane.width / 2, y = this.#pane.height / 2) {
    if (!this.#sheet) return;
    const allowed = clamp(factor, 0.5 / this.#place.zoom, MOST_PIXELS_A_METRE / this.#scale);
    this.#place.zoom *= allowed;
    this.#pan((x - this.#pane.width / 2) * (1 - allowed), (y - this.#pane.height / 2) * (1 - allowed));
  }

  #paint() {
    if (!this.#sheet) return;
    const { canvas, width, height } = this.#pane;
    const [scale, ratio] = [this.#scale, Math.min(devicePixelRatio, 2)];
    const [x, y] = [this.#place.x * this.#sheet.size[0], this.#place.y * this.#sheet.size[1]];
    const [across, down] = [width / 2 / scale, height / 2 / scale];
    this.#pane.resize(ratio);

    const pen = penOf(canvas);
    pen.resetTransform();
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.scale(ratio * scale, -ratio * scale);
    pen.translate(across - x, -down - y);
    const bounds = [x - across, y - down, x + across, y + down];
    this.#sheet.paint(pen, { scale, bounds });

    const length = roundBelow(LONGEST_SCALE_BAR / scale);
    this.#bar.textContent = metres(length);
    this.#bar.style.width = `${length * scale}px`;
  }
}

/** The hint keeps the painting on the processor, which is the quicker for thousands of small paths. */
export function penOf(canvas) {
  return canvas.getContext("2d", { willReadFrequently: true });
}
