// Turns the mouse, touch and the keyboard into three gestures, for the 3D view and the map alike.

const KEY_PIXELS = 40;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8, _: 0.8 };
const PIXELS_A_LINE = 30;

/**
 * `drag(right, down)` is one finger, the left button or an arrow; `pan` is two fingers, another button, or Shift.
 * `zoom(factor, x, y)` is a pinch, the wheel, + or -. `fit()` is Home or a double click.
 * `grab(x, y)` may take a drag for itself, by returning a function of the pointer's place.
 */
export function listenForGestures(element, { drag, pan, zoom, fit, grab }) {
  const pointers = new Map();
  let held = null;
  const placeOf = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    held = pointers.size === 1 && event.button === 0 ? grab?.(...placeOf(event)) : null;
  });
  element.addEventListener("pointermove", (event) => {
    const [last, place] = [pointers.get(event.pointerId), placeOf(event)];
    if (!last) return void element.classList.toggle("can-grab", Boolean(grab?.(...place)));
    const other = [...pointers.values()].find((each) => each !== last);
    const [right, down] = [place[0] - last[0], place[1] - last[1]];
    pointers.set(event.pointerId, place);
    if (held) held(...place);
    else if (other) {
      const gap = ([x, y]) => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
      pan(right / 2, down / 2);
      zoom(gap(place) / gap(last), (place[0] + other[0]) / 2, (place[1] + other[1]) / 2);
    } else (event.shiftKey || event.buttons > 1 ? pan : drag)(right, down);
  });
  element.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("dblclick", () => fit());

  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? PIXELS_A_LINE : 1);
    // A pinch on a trackpad comes as a small turn of the wheel with Ctrl.
    zoom(Math.exp(-pixels * (event.ctrlKey ? 0.008 : 0.0015)), ...placeOf(event));
  };
  element.addEventListener("wheel", onWheel, { passive: false });

  element.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) (event.shiftKey ? pan : drag)(...ARROWS[key].map((sign) => sign * KEY_PIXELS));
    else if (key in ZOOMS) zoom(ZOOMS[key]);
    else if (key === "Home") fit();
    else return;
    event.preventDefault();
  });
}
