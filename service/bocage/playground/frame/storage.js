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

  keys() {
    const own = Object.keys(this.#area ?? {}).filter((key) => key.startsWith(PREFIX));
    return [...new Set([...own.map((key) => key.slice(PREFIX.length)), ...this.#unsaved.keys()])];
  }
}

export const local = new Store("localStorage");
export const session = new Store("sessionStorage");
