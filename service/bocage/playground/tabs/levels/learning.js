// Levels in the style of examples. While the options have any examples, this takes the place of breeding.

import {
  ApiError, base64Of, button, chooseFile, getFile, group, h, iconButton, keyed, named, newId, number, putFile, select,
  text
} from "../kit.js";
import { Painter } from "./painter.js";
import { titled } from "./parts.js";
import { problems } from "./recipe.js";

const MAP = /\.(tm[xj]|ldtk)$/i;
const PICTURE = /\.(png|gif|bmp|webp|jpe?g)$/i;
/** The bundled examples, each with the problem that proves it playable. */
const BUNDLED = { meadows: "platformer", crypts: "dungeon", islands: "" };
const FREE = "¿"; // `?` may be a tile.
const UNPAINTED = { painted: {}, filled: {} };

export const overpainted = (rows, cells) =>
  rows.map((row, y) => [...row].map((letter, x) => cells[[x, y]] ?? letter).join("")).join("\n");
export const isExample = ({ name }) => MAP.test(name) || PICTURE.test(name);

/** An example is `{name}`, with the `id` of its file or with its `text`, unless it is bundled. */
export function addExamples({ options, setOptions }, added, problem) {
  const own = options.examples.filter(({ name, id, text }) => text || (id && !added.some((one) => one.name === name)));
  setOptions({ examples: [...own, ...added], ...(!own.length && { learning: { problem }, ...UNPAINTED }) });
}

export async function takeExamples(frame, files) {
  const added = files.map(async (file) => {
    if (PICTURE.test(file.name) && !(await createImageBitmap(file).catch(() => null)))
      throw new Error(`“${file.name}” is not a picture that can be read.`);
    const url = `data:${file.type || "application/octet-stream"};base64,${base64Of(await file.arrayBuffer())}`;
    const id = `example-${newId()}`;
    await putFile(id, url);
    return { name: file.name, id };
  });
  addExamples(frame, await Promise.all(added));
}

export function learningControls(frame, adoptLevel) {
  const set = (changes) => frame.setOptions({ learning: { ...frame.options.learning, ...changes } });
  const setting = (label, name, usual = null) => ({
    label,
    name,
    value: () => frame.options.learning[name] ?? usual,
    onchange: (to) => set({ [name]: to || undefined }),
  });
  const size = { whole: true, limits: { min: 1 }, placeholder: "An example's" };
  const open = (name) =>
    frame.setOptions(
      { examples: [{ name }], learning: { problem: BUNDLED[name] || undefined }, ...UNPAINTED },
      { keep: frame.options.examples.some(({ id, text }) => id || text) },
    );
  const row = ({ name }, at) =>
    h(
      "li",
      name,
      iconButton("close", `Remove ${name}`, () =>
        frame.setOptions({ examples: frame.options.examples.toSpliced(at, 1) }),
      ),
    );
  const tiled = problems.filter(({ options }) => options.height).map(({ name }) => name);
  return group(
    "Learn from examples",
    named(
      keyed(
        "ul.examples",
        () => frame.options.examples,
        (examples) => examples.map(row),
      ),
      "Examples",
      "examples tileset_images",
    ),
    h(
      "div.brushes",
      Object.keys(BUNDLED).map((name) => button(titled(name), () => open(name))),
      button("Add a file", () => chooseFile((file) => frame.attempt(() => takeExamples(frame, [file])))),
      button("Add this level", () => frame.attempt(adoptLevel)),
    ),
    keyed(
      "div",
      () => frame.options.examples.length > 0,
      (isOn) =>
        isOn && [
          select({
            ...setting("Method", "method", ""),
            choices: { "": "Patterns", gan: "GAN" },
          }),
          number({ ...setting("Columns", "width"), ...size }),
          number({ ...setting("Rows", "height"), ...size }),
          select({ ...setting("Playable as", "problem", ""), choices: [{ value: "", label: "Unproved" }, ...tiled] }),
          text({ ...setting("Roles", "legend", ""), placeholder: "30=wall *=floor" }),
          text({ ...setting("Tile counts", "tile_counts", ""), placeholder: "M=1" }),
        ],
    ),
  );
}

export class Learning {
  #facts = h("p.muted");
  #frame;
  #answers;
  /** What is in view: `{learnt, board, rows, picture}`. */
  #scene = null;

  constructor(frame, answers) {
    this.#frame = frame;
    this.#answers = answers;
    const { brushes, element } = new Painter(frame, answers, () => this.#scene);
    const fillIn = button("Fill in round", () => frame.setOptions({ filled: frame.options.painted }), ".primary");
    const easel = h("section.card.easel", h("header", brushes, fillIn), h("div.picture.output", element), this.#facts);
    this.element = h("div.levels.learning", easel);
  }

  get rows() {
    return this.#scene?.rows;
  }

  offers(format) {
    return ["png", "text", "json", ...(this.#scene?.learnt.formats ?? [])].includes(format);
  }

  async call(input) {
    return (await this.#prepared(input)).callFor(input.request.format);
  }

  async show(input, signal) {
    const { json, learnt, callFor } = await this.#prepared(input, signal);
    const [answer, picture] = await Promise.all([
      this.#answers.json(callFor("json"), signal),
      this.#answers.picture(callFor("png"), signal),
    ]);
    const [{ dna, divergence, copied, feasible }] = answer.levels;
    const rows = dna.split("\n");
    const tiles = Object.fromEntries(learnt.tiles.map(({ letter, names }) => [letter, names.join(" ") || letter]));
    this.#scene = { learnt, board: { ...json, tiles }, rows, picture };
    const tilesets = learnt.tilesets.length
      ? `Tileset pictures can be dropped too: ${learnt.tilesets.join(", ")}.`
      : "";
    this.#facts.textContent = `${feasible ? "Meets every target. " : ""}Divergence ${divergence}, copied ${copied}. ${tilesets}`;
    input.warn([...learnt.warnings, ...answer.warnings]);
  }

  /** Beside a map, a picture is its tileset. The model is learnt once, whatever the seed. */
  async #prepared({ state: { options, seed } }, signal = this.#frame.signal) {
    const { examples, filled, learning } = options;
    const { method, legend, tile_counts, ...fields } = learning;
    const pictures = examples.filter(({ name }) => PICTURE.test(name) && examples.some((one) => MAP.test(one.name)));
    const files = await contentsOf(examples.filter((one) => !pictures.includes(one)));
    const learnt = await this.#answers.json(
      { route: "v1/levels/learn", json: { examples: files, method, seed: 0 } },
      signal,
    );
    const { model, tilesets, width, height } = learnt;
    const rank = ({ name }) => tilesets.findIndex((stem) => name.startsWith(`${stem}.`));
    const art =
      files[0] === "islands" ? files : await contentsOf(pictures.sort((one, other) => rank(one) - rank(other)));
    const json = { model, seed, width, height, ...fields, tile_counts: pairsOf(tile_counts) };
    if (fields.problem) json.legend = pairsOf(legend);
    if (Object.keys(filled).length) {
      json.fixed = overpainted(Array(json.height).fill(FREE.repeat(json.width)), filled);
      json.free = FREE;
    }
    const callFor = (format) => ({
      route: "v1/levels/generate",
      json: { ...json, format, tileset_images: format === "png" && art.length ? art : null },
    });
    return { json, learnt, callFor };
  }
}

function contentsOf(examples) {
  const contents = examples.map(async ({ name, id, text }) => {
    const content = id ? await getFile(id) : (text ?? name);
    if (!content) throw ApiError.ofField("examples", `This browser does not have ${name}. Drop it here again.`);
    return content;
  });
  return Promise.all(contents);
}

/** From "30=wall *=floor". */
function pairsOf(words = "") {
  return Object.fromEntries([...words.matchAll(/(\S+)=([^\s,]+),?/g)].map((pair) => pair.slice(1)));
}
