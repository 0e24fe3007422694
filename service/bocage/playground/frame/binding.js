// Keeps what is on the page in step with the state. An element says once how it follows the state, and the frame has it
// do so after every change, undo and result. So no control can go on showing a value that is no longer in force.

import { h, refill } from "./dom.js";

const updates = new WeakMap();

/** Calls `update` now, and whenever the state may have changed. */
export function bind(element, update) {
  updates.set(element, update);
  element.dataset.bound = "";
  update();
  return element;
}

/** Calls `show(value)` when `valueOf()` has changed, and so leaves alone a box in which the user is typing. */
export function watch(element, valueOf, show) {
  let shown = null;
  return bind(element, () => {
    const value = valueOf();
    if (shown !== (shown = JSON.stringify(value))) show(value);
  });
}

/** Hides an element unless `isShown()`. */
export function only(isShown, element) {
  return bind(element, () => (element.hidden = !isShown()));
}

/** An element whose children are built afresh, by `build(key)`, when `keyOf()` has changed. */
export function keyed(selector, keyOf, build) {
  const element = h(selector);
  return watch(element, keyOf, (key) => refill(element, build(key)));
}

export function updateBindings(root) {
  for (const element of root.querySelectorAll("[data-bound]")) if (root.contains(element)) updates.get(element)();
}
