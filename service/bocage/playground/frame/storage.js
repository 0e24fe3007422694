// The browser's storage, as JSON. Where it is full or switched off, values last as long as the page.

// Two services behind one host keep their drafts and keys apart.
const PREFIX = `bocage:${location.pathname}:`;

class Store {
  #area;
  #unsaved = new Map();

  constructor(name) {
    try {
      this.#area = window[name];
    } catch {
      this.#area = null;
    }
  }

  read(key) {
    try {
      return JSON.parse(this.#unsaved.get(key) ?? this.#area.getItem(PREFIX + key));
    } catch {
      return null;
    }
  }

  /** Whether it will outlast the page. */
  write(key, value) {
    const text = JSON.stringify(value);
    try {
      this.#area.setItem(PREFIX + key, text);
      this.#unsaved.delete(key);
      return true;
    } catch {
      this.#unsaved.set(key, text);
      return false;
    }
  }

  remove(key) {
    this.#unsaved.delete(key);
    this.#area?.removeItem(PREFIX + key);
  }

  /** Those that start so. */
  keys(start) {
    const own = Object.keys(this.#area ?? {}).filter((key) => key.startsWith(PREFIX));
    const all = new Set([...own.map((key) => key.slice(PREFIX.length)), ...this.#unsaved.keys()]);
    return [...all].filter((key) => key.startsWith(start));
  }
}

export function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-"); // `randomUUID` needs a secure context.
}

export const local = new Store("localStorage");
export const session = new Store("sessionStorage");

/** Keeps a value as the newest in a map, from which the oldest beyond `most` is dropped. */
export function keepNewest(map, key, value, most) {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value);
  return value;
}
