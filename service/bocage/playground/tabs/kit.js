// All that a tab may use of frame/ and views/, so that it needs one import.

export * from "../frame/api.js";
export * from "../frame/base64.js";
export * from "../frame/binding.js";
export * from "../frame/controls.js";
export * from "../frame/dom.js";
export * from "../frame/drafts.js";
export * from "../frame/editor.js";
export * from "../frame/fields.js";
export * from "../frame/files.js";
export * from "../frame/notices.js";
export * from "../frame/storage.js";
export * from "../frame/uploads.js";
export * from "../views/camera.js";
export * from "../views/glb.js";
export * from "../views/map.js";
export * from "../views/readings.js";
export * from "../views/town.js";
export * from "../views/vectors.js";
export * from "../views/viewer.js";
