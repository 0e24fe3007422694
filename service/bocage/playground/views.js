// All that a tab may use of views/, so that it needs one import.

export * from "./views/camera.js";
export * from "./views/glb.js";
export * from "./views/map.js";
export * from "./views/readings.js";
export * from "./views/town.js";
export * from "./views/vectors.js";
export * from "./views/viewer.js";
