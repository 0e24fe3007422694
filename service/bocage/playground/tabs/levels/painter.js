// Paints fixed cells, by mouse, touch or keyboard. The level under them holds still until the user asks for another.
// The board is that of the present options, so cells that the service refuses can be mended with no level at all.

import { bind, fill, h, refill, watch } from "../kit.js";
import { ARROWS, spaced } from "./parts.js";
import { Recipe } from "./recipe.js";

const KEYS =
  "Arrows move, and paint with Shift. Space paints, a tile's letter paints that tile, and Delete frees a cell.";
const BOARD = { tabindex: 0, role: "application", "aria-label": "Fixed cells", "aria-description": KEYS };
const LONG_SHAPE = 3;
/** Roles of which a level has only one, so that painting one moves it. */
const SOLE = { start: "start", exit: "exit", player: "player", player_on_goal: "player" };

export class Painter {
  brushes = h("div.brushes", { role: "group", "aria-label": "Brush" });
  #image = h("img", { alt: "" });
  #marks = h("div.marks");
  #cursor = h("span.cursor");
  #cells = h("div.board", BOARD, this.#marks, this.#cursor);
  #status = h("span.spoken", { role: "status" });
  element = h("div.painter", this.#image, this.#cells, this.#status);
  #frame;
  #answers;
  #learnt;
  #board;
  /** The level in view: `{recipe, dna, picture}`. */
  #level = null;
  /** Its letters, as the problem spells them, if it fits the board. */
  #rows = [];
  /** Where each column ends, in tiles. A course's pipe is two wide. */
  #edges;
  #tileset;
  #brush;
  #at = [0, 0];
  /** The fixed cells, with the stroke that is being made. */
  #stroke = null;

  /** `learnt` gives the `{board, rows, picture}` of a learnt level, whose cells are the option `painted`. */
  constructor(frame, answers, learnt) {
    this.#frame = frame;
    this.#learnt = learnt;
    this.#answers = answers;
    const on = (type, listener) => this.#cells.addEventListener(type, listener);
    on("pointerdown", (event) => {
      if (event.button) return;
      this.#cells.setPointerCapture(event.pointerId);
      this.#moveTo(this.#cellAt(event));
      this.#paint();
    });
    on("pointermove", (event) =>
      this.#stroke ? this.#dragTo(this.#cellAt(event)) : this.#moveTo(this.#cellAt(event)),
    );
    on("pointerup", () => this.#commit());
    on("pointercancel", () => {
      this.#stroke = null; // The finger was scrolling.
      this.#drawMarks();
    });
    on("keydown", (event) => this.#press(event));
    watch(
      this.element,
      () => (learnt ? learnt()?.picture.url : new Recipe(frame.state).board),
      () => this.#layOut(),
    );
    bind(this.#marks, () => this.#board && this.#drawMarks());
  }

  /** Lays a level under the cells. */
  async setLevel({ recipe, dna }, picture, signal) {
    this.#level = { recipe, dna, picture };
    this.#layOut();
    await this.loadSprites(signal);
  }

  /** Until they are there, a tile is its letter. */
  async loadSprites(signal) {
    const { board, problem } = new Recipe(this.#frame.state);
    if (!board || board.sliced) return;
    const json = { problem: problem.name, dna: problem.example, format: "tileset", tile_size: 64 };
    this.#tileset = {
      problem: problem.name,
      ...(await this.#answers.picture({ route: "v1/levels/render", json }, signal)),
    };
    this.#layOut();
  }

  #layOut() {
    const {
      board,
      problem,
      rows: learnt,
      picture = this.#level?.picture,
    } = this.#learnt ? (this.#learnt() ?? {}) : new Recipe(this.#frame.state);
    if (!(this.#board = board)) return;
    if (this.#tileset?.problem !== problem?.name) this.#tileset = null;
    const rows = learnt ?? (this.#level?.recipe.problem === problem ? this.#level.recipe.rowsOf(this.#level.dna) : []);
    const fits = rows.length === board.height && (board.queens || rows[0].length === board.width);
    this.#rows = fits ? rows : [];
    const widths = Array.from({ length: board.width }, (_, x) =>
      board.sliced && board.tiles[this.#rows[0]?.[x]] === "pipe" ? 2 : 1,
    );
    let edge = 0;
    this.#edges = widths.map((tiles) => (edge += tiles));

    const framed = fits && board.tiles["#"] === "wall"; // The picture of a walled level has half a tile of wall all round.
    const inset = (cells) => `${framed ? 50 / (cells + 1) : 0}%`;
    this.#cells.style.inset = `${inset(board.height)} ${inset(board.width)}`;
    const columns = widths.map((tiles) => `minmax(0, ${tiles}fr)`).join(" ");
    this.#cells.style.gridTemplate = `repeat(${board.height}, minmax(0, 1fr)) / ${columns}`;
    const { url, width, height } = fits ? picture : { width: board.width, height: board.sliced ? 14 : board.height };
    this.element.style.setProperty("--shape", width / height);
    this.element.classList.toggle("long", width / height > LONG_SHAPE);
    Object.assign(this.#image, fits ? { src: url, hidden: false } : { hidden: true });
    if (!(this.#brush in board.tiles) && !["keep", "free"].includes(this.#brush))
      [this.#brush] = Object.keys(board.tiles);
    this.#moveTo(this.#at);
    this.#drawBrushes();
    this.#drawMarks();
  }

  get #fixed() {
    return this.#stroke ?? this.#frame.options[this.#learnt ? "painted" : "fixed"];
  }

  #cellAt({ clientX, clientY }) {
    const { left, top, width, height } = this.#cells.getBoundingClientRect();
    const tiles = ((clientX - left) / width) * this.#edges.at(-1);
    return [
      this.#edges.filter((edge) => edge <= tiles).length,
      Math.floor(((clientY - top) / height) * this.#board.height),
    ];
  }

  #moveTo(cell) {
    const { width, height } = this.#board;
    this.#at = [width, height].map((size, axis) => Math.min(Math.max(cell[axis], 0), size - 1));
    this.#cursor.style.gridArea = areaOf(this.#at);
  }

  /** A quick hand skips cells, so those between are painted too. */
  #dragTo([x, y]) {
    const [fromX, fromY] = this.#at;
    const steps = Math.max(Math.abs(x - fromX), Math.abs(y - fromY));
    for (let step = 1; step <= steps; step++) {
      this.#moveTo([
        Math.round(fromX + ((x - fromX) * step) / steps),
        Math.round(fromY + ((y - fromY) * step) / steps),
      ]);
      this.#paint();
    }
  }

  #press(event) {
    const { key, shiftKey } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (ARROWS[key]) {
      this.#moveTo(this.#at.map((place, axis) => place + ARROWS[key][axis]));
      this.#cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
      if (shiftKey) this.#paint();
    } else if (key === " " || key === "Enter") this.#paint();
    else if (key === "Delete" || key === "Backspace") this.#paint("free");
    else if (key in this.#board.tiles) this.#paint(key);
    else return;
    event.preventDefault();
    this.#commit();
    const [x, y] = this.#at;
    const role = this.#board.tiles[this.#fixed[this.#at]];
    fill(this.#status, `Column ${x + 1}, row ${y + 1}: ${role ? `fixed as ${spaced(role)}` : "free"}`);
  }

  #paint(brush = this.#brush) {
    const [x, y] = this.#at;
    const fixed = (this.#stroke ??= { ...this.#fixed });
    const letter = brush === "keep" ? this.#rows[y]?.[x] : brush;
    if (letter === "Q" && this.#board.queens) {
      for (let other = 0; other < this.#board.width; other++) delete fixed[[other, y]];
    }
    const sole = (tile) => SOLE[this.#board.tiles[tile]];
    if (sole(letter)) {
      for (const place in fixed) if (sole(fixed[place]) === sole(letter)) delete fixed[place];
    }
    if (letter in this.#board.tiles) fixed[[x, y]] = letter;
    else delete fixed[[x, y]];
    this.#drawMarks();
  }

  #commit() {
    const fixed = this.#stroke;
    this.#stroke = null;
    if (fixed && this.#learnt) this.#frame.setOptions({ painted: fixed }, { refresh: false });
    else if (fixed) this.#frame.setOptions({ fixed, held: this.#rows.length ? this.#level.dna : "" });
  }

  #drawMarks() {
    const marks = Object.entries(this.#fixed).map(([place, letter]) => {
      const [x, y] = place.split(",").map(Number);
      return x < this.#board.width && y < this.#board.height && this.#sprite(letter, { "grid-area": areaOf([x, y]) });
    });
    fill(this.#marks, marks);
  }

  #drawBrushes() {
    const button = (brush, title, face) => {
      const onclick = () => {
        this.#brush = brush;
        this.#drawBrushes();
      };
      return h(
        "button",
        { title, onclick, "data-key": brush, "aria-pressed": brush === this.#brush, "aria-label": title },
        face,
      );
    };
    const tiles = Object.entries(this.#board.tiles).map(([letter, role]) =>
      button(letter, spaced(role), this.#sprite(letter)),
    );
    refill(this.brushes, tiles, button("keep", "Keep what is there", "Keep"), button("free", "Free a cell", "Free"));
  }

  /** The tileset has the problem's tiles in a row, in their order. A queen comes after her square. */
  #sprite(letter, style) {
    const y = this.#learnt ? this.#rows.findIndex((row) => row.includes(letter)) : -1;
    if (y >= 0) {
      // A learnt tile's face is cut from the level.
      const { width, height } = this.#board;
      const place = `${(100 * this.#rows[y].indexOf(letter)) / (width - 1)}% ${(100 * y) / (height - 1)}%`;
      const background = `url(${this.#image.src}) ${place} / ${width}00% ${height}00%`;
      return h("span.sprite", { style: { ...style, background } });
    }
    if (!this.#tileset) return h("span.sprite.lettered", { style }, String(letter));
    const { url, width, height } = this.#tileset;
    const [count, index] = [width / height, this.#board.queens ? 1 : Object.keys(this.#board.tiles).indexOf(letter)];
    const background = `url(${url}) ${(100 * index) / (count - 1)}% / ${100 * count}% 100%`;
    return h("span.sprite", { style: { ...style, background } });
  }
}

function areaOf([x, y]) {
  return `${y + 1} / ${x + 1}`;
}
