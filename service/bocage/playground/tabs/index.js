// The tabs, and the contract between a tab and the frame. A tab is a module here, loaded when it is first shown.
// Its style sheet has the same name. What has the class `output` is dimmed while it is out of date.
// `kind` is the kind of grammar that it edits. Without one, there is no editor and no library.
//
// A tab keeps all of the user's work in its options, builds its controls with what kit.js gives it, and shows whichever
// state it is handed. For that the frame gives it drafts, links, undo, dropped files, exports, errors that name its
// controls, and the marking of a result that is out of date. The browser suite runs against every row of this table.

export const TABS = [
  { id: "world", title: "World", kind: "world" },
  { id: "quests", title: "Quests", kind: "quest" },
  { id: "trees", title: "Trees", kind: "tree" },
  { id: "terrain", title: "Terrain" },
  { id: "roads", title: "Roads", kind: "roads" },
  { id: "dungeons", title: "Dungeons", kind: "dungeon" },
  { id: "levels", title: "Levels", kind: "quest" },
].map((tab) => ({ ...tab, load: () => import(`./${tab.id}.js`) }));

/**
 * @typedef {{name: string, source: string, seed: number, params: object, options: object}} State
 *   What a draft or a link holds. It is never changed in place.
 *
 * @typedef {object} Tab  The module's default export.
 * @property {string} route  Where its request is posted, such as "v1/trees".
 * @property {string} help  A line on how it is used, for when there is nothing else to say.
 * @property {object} options  Its own state, with the defaults. It is JSON, and is kept in drafts and links, so the
 *   names are released for good. A value from a link has its default's type, unless that is null.
 * @property {object} [fresh]  Options that a new draft starts with. Changing a default would change old links.
 * @property {(state: object) => object} [optionsFor]  More of those, for a grammar's `name` and `source`.
 * @property {string[]} [ofGrammar]  The options that belong to one grammar, and are reset when another is pasted in.
 * @property {(before: State, after: State) => object} [revise]  Options that a change outdates. They change with it.
 * @property {(options: object) => string} [summary]  A few words that tell its drafts apart.
 * @property {string} [first]  The library grammar that it opens with.
 * @property {string} [starter]  A grammar of a few lines, for a designer to start their own from.
 * @property {(state: State) => boolean} [hasGrammar]  For a tab that has one only some of the time.
 * @property {(grammar: object) => boolean} [lists]  Whether a library grammar is for it, if `kind` does not tell.
 * @property {false} [seeded]  False if it takes no seed.
 * @property {true} [takesSeveral]  Its `takeFile` takes all the files that are dropped together.
 * @property {{format: string, extension?: string, label: string}[]} formats  The downloads. Each is also a curl command.
 *   The extension is by default the format's name.
 * @property {(frame: Frame) => View} mount  Builds the tab. It is mounted afresh for each draft that is opened.
 *
 * @typedef {object} How  Of a change.
 * @property {boolean} [refresh]  False if it needs no new result.
 * @property {boolean} [merge]  It is part of a drag or of typing, all of which is one step of Undo.
 * @property {boolean} [keep]  It wipes work, so the draft as it was stays behind, among the drafts.
 *
 * @typedef {object} Frame  What a tab is given.
 * @property {State} state  The present one, to be read afresh each time; `options` is short for its options.
 * @property {HTMLElement} stage  For the result. It is positioned, has a size of its own, and scrolls.
 * @property {HTMLElement} controls  For the tab's controls, after those of the `let` parameters.
 * @property {(changes: object, how?: How) => void} setOptions  The user's change. `change` takes any part of the state.
 * @property {(name: string, how?: How) => object} option  The `value` and `onchange` of a control for one option.
 * @property {(changes: object) => void} correct  The page's own change of options, which is no step of Undo.
 * @property {() => void} update  Brings the controls into step, after the tab has learnt something that they show.
 * @property {() => void} refresh  Cancels what is running, and calls `show` again.
 * @property {(task: () => Promise) => Promise} attempt  Runs work that is no part of the result, and shows its error.
 * @property {(file: File) => void} takeFile  Does what dropping the file would.
 * @property {(key: string, value: any) => Promise} remember  Keeps one costly thing with the draft, for `recall(key)`.
 * @property {(line: number, column?: number) => void} reveal  Takes the editor to a place.
 * @property {AbortSignal} signal  Aborted when the tab is unmounted: time to let go of listeners and WebGL.
 *
 * @typedef {object} Input  What is to be shown. After a reload on a refused input, it is of the last good state.
 * @property {State} state
 * @property {object} request  `{grammar, params, seed}`, as far as the tab has them, and its `fields`.
 * @property {object} [check]  The answer of `v1/grammars/check`. That of a growth grammar is cut short.
 * @property {() => void} ready  Says that the stage shows it, for a `show` that has more to do.
 * @property {(warnings: object[]) => void} warn  Says that too, and shows diagnostics, which may have `actions`.
 * @property {(words: string, ...actions: object[]) => void} held  Says that the stage is kept out of date on purpose.
 *
 * @typedef {object} View  What a tab gives back. Only `show` is needed.
 * @property {(input: Input, signal: AbortSignal) => Promise<void>} show  Fetches and draws. What it throws is shown.
 * @property {(state: State, check?: object, signal?: AbortSignal) => object | Promise<object>} [fields]  The request's
 *   other fields.
 * @property {(state: State) => object} [checkFields]  Those that the check should have too.
 * @property {(request: object, signal: AbortSignal) => Promise<Node>} [preview]  A small picture, for the contact sheet
 *   (the whole request, with another seed) and the library (`{library, seed}`). `libraryPreview` is only for the second.
 * @property {(file: File) => Promise<void>} [takeFile]  Takes a dropped file, or throws. By default it is a grammar.
 * @property {(format: string) => boolean} [offers]  Whether a format applies to what is shown.
 * @property {(input: Input) => import("../frame/api.js").Call} [call]  The call of a download or a curl command. The
 *   request has its `format`. By default `{route, json: request}`.
 */
