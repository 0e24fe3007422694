// The last few heightmaps that were too large for a draft, in IndexedDB. Without that, nothing is kept.

const MOST_FILES = 4;
const STORE = "heightmaps";

/** The `{id, content}` of each. */
export async function shelved() {
  return (await transact("readonly", (store) => store.get(location.pathname))) ?? [];
}

export async function shelve(id, content) {
  const files = [{ id, content }, ...(await shelved())].slice(0, MOST_FILES);
  await transact("readwrite", (store) => store.put(files, location.pathname));
}

function transact(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("bocage-terrain");
    opening.onerror = reject;
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      const request = ask(transaction.objectStore(STORE));
      Object.assign(transaction, { oncomplete: () => resolve(request.result), onabort: reject });
      opening.result.close();
    };
  }).catch(() => null);
}
