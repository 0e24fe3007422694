// Stages a plant: where the camera, the sun and the ground go.

import { cornersOf, middleOf, radiusOf, roundBelow, sizeOf, somePointsOf } from "../kit.js";

const FLAT = 0.06;
const SUN = { turn: -0.55, tilt: 0.9 };
const [SMALLEST_IN_VIEW, LARGEST_IN_VIEW] = [0.25, 1.9];
const MARGIN = 0.08;
const NOTHING = { min: [-0.5, 0, -0.5], max: [0.5, 1, 0.5] };

/** A plant that lies in a plane, as most in books do, is seen face on. */
export function viewOf({ box, parts }) {
  box ??= NOTHING;
  const size = sizeOf(box);
  const [thinX, thinY, thinZ] = size.map((side) => side < FLAT * Math.max(...size));
  const points = parts.length ? parts.flatMap(somePointsOf) : cornersOf(box);
  if (thinZ) return { box, points, isFlat: true, turn: 0, tilt: 0.07 };
  if (thinX) return { box, points, isFlat: true, turn: Math.PI / 2, tilt: 0.07 };
  if (thinY) return { box, points, isFlat: true, turn: 0, tilt: 1.4 };
  return { box, points, isFlat: false, turn: -0.2, tilt: size[1] < 0.6 * Math.max(...size) ? 0.4 : 0.17 };
}

/**
 * The camera backs away from a plant that outgrows the view, unless the user has zoomed in on a part. Else it holds
 * still, through edits and while a tree grows up. A plain L-system is another figure in each generation, often three
 * times the size, so each is fitted.
 */
export function needsFraming({ box, isFlat }, { framed, isZoomed }, { isPlain, isStepping, isGrown }) {
  const radius = radiusOf(framed.box);
  const growth = radiusOf(box) / radius;
  const overflow = Math.max(
    ...[0, 1, 2].flatMap((axis) => [box.max[axis] - framed.box.max[axis], framed.box.min[axis] - box.min[axis]]),
  );
  if (growth > LARGEST_IN_VIEW || (!isZoomed && overflow > MARGIN * radius)) return true;
  if (isPlain) return isStepping || growth < 0.5 || isFlat !== framed.isFlat;
  return isGrown && (growth < (isZoomed ? SMALLEST_IN_VIEW : 0.5) || (framed.isFlat && !isFlat));
}

/** The ground is sized for the `framed` view, so that it too holds still. It sinks for a plant that grows downward. */
export function stagePlant(model, view, framed) {
  const radius = radiusOf(framed.box);
  const [x, , z] = middleOf(framed.box);
  const lowest = view.box.min[1];
  return {
    parts: model.parts.map((part) => (part.doubleSided ? part : { ...part, swell: view.isFlat ? 0.55 : 0.25 })),
    view,
    sun: { ...SUN, turn: SUN.turn + framed.turn + 0.2 },
    ground: {
      middle: [x, lowest < -0.03 * radius ? lowest : 0, z],
      radius: 1.5 * radius,
      square: roundBelow(radius / 4),
    },
  };
}
