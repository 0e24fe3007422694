// The tabs, and the contract between a tab and the frame. A tab is a module here, loaded when it is first shown.
// `kind` is the kind of grammar that it edits. Without one, there is no editor and no library.

export const TABS = [
  { id: "quests", title: "Quests", kind: "quest", load: () => import("./quests.js") },
  { id: "trees", title: "Trees", kind: "tree", load: () => import("./trees.js") },
  { id: "terrain", title: "Terrain", load: () => import("./terrain.js") },
  { id: "roads", title: "Roads", kind: "roads", load: () => import("./roads.js") },
  { id: "levels", title: "Levels", load: () => import("./levels.js") },
];

/**
 * @typedef {object} Tab  The module's default export.
 * @property {string} route  Where its request is posted, such as "v1/trees".
 * @property {string} [first]  The library grammar that it opens with.
 * @property {string} [starter]  A grammar of a few lines, for a designer to start their own from.
 * @property {object} [options]  Its own state, with the defaults. It is JSON, and is kept in drafts and links, so the
 *   names are released for good. A value from a link has its default's type, unless that is null.
 * @property {object} [fresh]  Options that a new draft starts with. Changing a default would change old links.
 * @property {(options: object) => string} [summary]  Without a grammar, a few words that tell its drafts apart.
 * @property {false} [seeded]  False if it takes no seed.
 * @property {URL} [style]  Its style sheet: `new URL("trees.css", import.meta.url)`.
 * @property {{format: string, extension: string, label: string}[]} formats  The downloads. Each is also a curl command.
 * @property {(frame: Frame) => View} mount  Builds the tab from `frame.state`. When a link, a draft or a library
 *   grammar is opened, the tab is mounted afresh, so its controls never have to follow the state.
 *
 * @typedef {object} Frame  What a tab is given.
 * @property {{name: string, source: string, seed: number, params: object, options: object}} state  To read only.
 * @property {HTMLElement} stage  For the result. It is positioned, has a size of its own, and scrolls.
 * @property {HTMLElement} controls  For the tab's controls, after those of the `let` parameters.
 * @property {(changes: object, how?: {refresh?: boolean}) => void} setOptions  Saves, and refreshes unless told not to.
 * @property {() => void} keepDraft  Keeps the draft as it is now, before a change that would wipe work.
 * @property {() => void} refresh  Cancels what is running, and calls `show` again.
 * @property {() => object} request  `{grammar, params, seed}`, as far as the tab has them, and its `fields()`.
 * @property {(error: Error) => void} fail  Shows an error from work that the tab started itself.
 * @property {(line: number, column?: number) => void} reveal  Takes the editor to a place.
 * @property {AbortSignal} signal  Aborted when the tab is unmounted: time to let go of listeners and WebGL.
 *
 * @typedef {object} View  What a tab gives back. Only `show` is needed.
 * @property {(request: object, signal: AbortSignal) => Promise<void>} show  Fetches and draws, once the grammar has
 *   passed its check. What it throws is shown, and the stage is left as it was. It resolves when the picture is there.
 * @property {() => object} [fields]  The request's other fields, from `state.options`.
 * @property {() => object} [checkFields]  Those that `v1/grammars/check` should have too.
 * @property {(answer: object) => void} [checked]  Is given each answer of the check, before `show`. A growth
 *   grammar's check is cut short, so its `analysis` may not be complete.
 * @property {(answer: object, signal: AbortSignal) => Promise<object | null>} [misfit]  Is given a failed check. If
 *   the fault is in the tab's options, it gives `{message, remedy, onclick}` and the grammar's own `diagnostics`.
 * @property {(request: object, signal: AbortSignal) => Promise<Node>} [preview]  A small picture, for the gallery
 *   (the request is `{library, seed}`) and the contact sheet (the whole request, with another seed).
 * @property {(format: string) => boolean} [offers]  Whether a format applies now. It is asked when the menu opens.
 * @property {(request: object) => import("../frame/api.js").Call | null} [call]  The call that a download or a curl
 *   command makes, given the request with its `format`; null if there is none yet. By default `{route, json: request}`.
 */
