// The town in 3D, from the service's own mesh.

import { boxAround, postBlob, readGlb, Viewer } from "../kit.js";

const MOST_IN_DETAIL = 2500;

/** Gives a function that shows a request's town. The view is made when it is first needed, beside the map. */
export function townModel(map, unmounted) {
  let viewer;
  return async (request, { buildings }, signal) => {
    if (!viewer) map.after((viewer = new Viewer({ label: "The town", signal: unmounted })).element);
    const plain = buildings.length > MOST_IN_DETAIL && { buildings: { plain: true } };
    const file = await postBlob("v1/roads", { ...request, ...plain, format: viewer.works ? "glb" : "png", with_ground: true }, signal);
    if (!viewer.works) return viewer.showStill(file, signal);
    const { parts, box } = await readGlb(file);
    signal.throwIfAborted();
    const built = parts.filter(({ name }) => name !== "ground" && name !== "water");
    const view = { box: boxAround(built.map((part) => part.box)) ?? box, turn: 0.3, tilt: 0.65 };
    if (!viewer.isZoomed) viewer.frame(view, { keepAngles: true });
    return viewer.show({ parts, view, sun: { turn: -0.7, tilt: 0.8 } });
  };
}
