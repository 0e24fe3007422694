// A camera that orbits a point.

import { add, axesOf, clamp, cornersOf, dot, matrixOf, middleOf, radiusOf, scale, subtract, unit } from "./vectors.js";

const LOWEST_TILT = -0.02;
const MARGIN = 1.14;

export class Camera {
  target = [0, 0, 0];
  turn = 0;
  tilt = 0;
  distance = 10;
  /** Of what was last framed. */
  radius = 1;
  width = 1;
  height = 1;
  /** The tangent of half the view's narrower angle. */
  spread = Math.tan((13 * Math.PI) / 180);

  /** Stands as near as it can while it sees all of `points`, which are the corners of `box` by default. */
  frame(box, { turn, tilt, points = cornersOf(box) }) {
    Object.assign(this, { turn, tilt, target: middleOf(box), radius: radiusOf(box) });
    this.#backAwayFrom(points);
    // What is near looks larger, so the middle of the box is not that of the picture.
    const { axes, eye } = this;
    const heights = points.map((point) => subtract(point, eye)).map((ray) => dot(ray, axes.up) / -dot(ray, axes.back));
    this.target[1] += (this.distance * axes.up[1] * (Math.min(...heights) + Math.max(...heights))) / 2;
    this.#backAwayFrom(points);
  }

  orbit(right, down) {
    this.turn -= right * 0.008;
    this.tilt = clamp(this.tilt + down * 0.006, LOWEST_TILT, Math.PI / 2);
  }

  pan(right, down) {
    const { axes } = this;
    const move = add(scale(axes.right, -right), scale(axes.up, down));
    this.target = add(this.target, scale(move, this.pixel * this.distance));
  }

  zoom(factor) {
    this.distance = clamp(this.distance / factor, this.radius / 20, this.radius * 40);
  }

  /** Through a point of the view, in CSS pixels. */
  rayAt(x, y) {
    const { right, up, back } = this.axes;
    const aside = add(scale(right, x - this.width / 2), scale(up, this.height / 2 - y));
    return { origin: this.eye, direction: unit(subtract(scale(aside, this.pixel), back)) };
  }

  /** Whether any of the ball around a box is in view. */
  sees(box) {
    const { right, up, back } = this.axes;
    const offset = subtract(middleOf(box), this.eye);
    return this.#spreads.every(
      (spread, way) =>
        Math.abs(dot(offset, way ? up : right)) + spread * dot(offset, back) < radiusOf(box) * Math.hypot(1, spread),
    );
  }

  get axes() {
    return axesOf(this.turn, this.tilt);
  }

  get eye() {
    return add(this.target, scale(this.axes.back, this.distance));
  }

  /** The width of a CSS pixel, a metre from the eye. */
  get pixel() {
    return (2 * this.spread) / Math.min(this.width, this.height);
  }

  get matrix() {
    const { right, up, back } = this.axes;
    const [across, down] = this.#spreads;
    const [near, far] = [this.distance / 20, this.distance + this.radius * 30];
    return matrixOf(this.eye, [
      [scale(right, 1 / across), 0],
      [scale(up, 1 / down), 0],
      [scale(back, (far + near) / (near - far)), (2 * far * near) / (near - far)],
      [scale(back, -1), 0],
    ]);
  }

  #backAwayFrom(points) {
    const { right, up, back } = this.axes;
    const [across, down] = this.#spreads;
    const needs = points.map((point) => {
      const offset = subtract(point, this.target);
      const aside = Math.max(Math.abs(dot(offset, right)) / across, Math.abs(dot(offset, up)) / down);
      return dot(offset, back) + MARGIN * aside;
    });
    this.distance = Math.max(...needs, this.radius * 1.5);
  }

  get #spreads() {
    return [this.width, this.height].map((side) => (side * this.pixel) / 2);
  }
}
