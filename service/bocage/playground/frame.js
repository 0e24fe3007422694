// All that a tab may use of frame/, so that it needs one import.

export * from "./frame/api.js";
export * from "./frame/base64.js";
export * from "./frame/binding.js";
export * from "./frame/controls.js";
export * from "./frame/dom.js";
export * from "./frame/drafts.js";
export * from "./frame/editor.js";
export * from "./frame/fields.js";
export * from "./frame/files.js";
export * from "./frame/notices.js";
export * from "./frame/storage.js";
export * from "./frame/uploads.js";
