// What is too large for a draft's own entry, in IndexedDB: a heightmap, or a run. A draft holds a file by having its id
// anywhere in its state, its last good state or its undo history. A file that none has held for a week is removed.

import { local, session } from "./storage.js";

const FILES = { database: "bocage", store: "files" };
const SHELF = { database: "bocage-terrain", store: "heightmaps" }; // Where 0.2.0 kept its last four heightmaps.
const GRACE_MILLISECONDS = 7 * 24 * 3600 * 1000; // Another window's undo history cannot be seen from here.

const PREFIX = `${location.pathname}:`;
const unsaved = new Map();

/** Whether it will outlast the page. */
export async function putFile(id, content) {
  unsaved.set(id, content);
  const saved = await transact(FILES, "readwrite", (store) => store.put(content, PREFIX + id));
  if (saved && unsaved.get(id) === content) unsaved.delete(id);
  return Boolean(saved);
}

/** Undefined if this browser does not have it. */
export async function getFile(id) {
  return unsaved.get(id) ?? (await transact(FILES, "readonly", (store) => store.get(PREFIX + id))) ?? fromShelf(id);
}

export async function collectGarbage() {
  const holders = JSON.stringify([local.keys("draft:").map((key) => local.read(key)), session.read("histories")]);
  const keys =
    (await transact(FILES, "readonly", (store) => store.getAllKeys(IDBKeyRange.bound(PREFIX, `${PREFIX}~`)))) ?? [];
  const [before, unheldSince] = [local.read("unheld") ?? {}, {}];
  for (const id of keys.map((key) => key.slice(PREFIX.length))) {
    if (holders.includes(id)) continue;
    if (Date.now() - before[id] > GRACE_MILLISECONDS)
      await transact(FILES, "readwrite", (store) => store.delete(PREFIX + id));
    else unheldSince[id] = before[id] ?? Date.now();
  }
  local.write("unheld", unheldSince);
}

async function fromShelf(id) {
  const shelved = await transact(SHELF, "readonly", (store) => store.get(location.pathname));
  return shelved?.find((file) => file.id === id)?.content;
}

/** The request's result, or null where the storage is full or switched off. */
function transact({ database, store }, mode, ask) {
  const opened = new Promise((resolve, reject) => {
    const opening = indexedDB.open(database, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(store);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = reject;
  });
  const run = (connection) =>
    new Promise((resolve, reject) => {
      const transaction = connection.transaction(store, mode);
      const request = ask(transaction.objectStore(store));
      Object.assign(transaction, { oncomplete: () => resolve(request.result), onabort: reject });
      connection.close();
    });
  return opened.then(run).catch(() => null);
}
