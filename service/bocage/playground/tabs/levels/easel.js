// The level, large, in one of several views. The text and the painter follow the present options, and not the level,
// so that what the service has refused can always be reached.

import { bind, Editor, fill, h, keyed, only, segments, select, withCode } from "../kit.js";
import { refusal } from "./answers.js";
import { Painter } from "./painter.js";
import { titled } from "./parts.js";
import { Recipe } from "./recipe.js";
import { replayOf } from "./replays.js";
import { Stepper } from "./stepper.js";
import { setKeepingWork } from "./work.js";

const VIEWS = ["level", "solution", "replay", "heatmap", "failures", "paint", "dna"];
const labelOf = (view) => ({ heatmap: "Heat map", dna: "DNA" })[view] ?? titled(view);
const PLAYED = { replay: "gif", heatmap: "svg", failures: "svg" };
const NOTES = {
  unsolvable: "It is proved to have no solution.",
  unknown: "The search found no solution in its budget.",
  heatmap: "Where the agent went.",
  failures: "Where the agent's lost episodes ended.",
};
const USUAL_SHAPE = 2;

export class Easel {
  /** The levels of the pasted text, where it has several: `{text, levels}`. */
  collection = null;
  #note = h("span.note.muted.output", { role: "status" });
  #picture = h("div.picture.output");
  #frame;
  #answers;
  #painter;
  #stepper;
  #scene = null;
  #sheet = null;
  #drawn = {};

  constructor(frame, answers) {
    [this.#frame, this.#answers] = [frame, answers];
    this.#painter = new Painter(frame, answers);
    this.#stepper = new Stepper(frame, (position) =>
      fill(this.#picture, position ? h("div.position", position) : this.#sheet),
    );
    this.editor = this.#dnaEditor();
    const isPainting = () => this.#view === "paint";
    const onchange = (view) => setKeepingWork(frame, view === "paint" ? { view, pasted: "" } : { view });
    const buttons = (views) =>
      segments({
        label: "View",
        choices: views.map((value) => ({ value, label: labelOf(value) })),
        value: () => this.#view,
        onchange,
      });
    this.element = h(
      "div.easel",
      h(
        "header",
        keyed("div.views", () => viewsOf(new Recipe(frame.state)), buttons),
        this.#note,
      ),
      only(isPainting, h("div.tools", this.#painter.brushes)),
      keyed(
        "div.tools",
        () => frame.options.pasted === this.collection?.text && this.collection.levels,
        (levels) => levels && this.#chooser(levels),
      ),
      h(
        "div.sides",
        only(() => this.#view === "dna", h("div.dna", this.editor.element, this.#searchButton())),
        only(isPainting, h("div.picture", this.#painter.element)),
        only(() => !isPainting(), this.#picture),
      ),
      this.#stepper.element,
    );
  }

  /** Draws the level. It gives a function that goes on to what takes longer: a solution's steps, or an agent's picture. */
  async draw(scene, signal) {
    const { recipe, dna, level, settled } = scene;
    const view = viewOf(this.#frame.options.view, recipe);
    const call =
      view in PLAYED
        ? settled && recipe.playtest(dna, { picture: view, format: PLAYED[view] })
        : view === "solution" &&
          (settled || (level.feasible && recipe.tiled)) &&
          recipe.render(dna, { solution: true });
    const plain = () => this.#answers.picture(recipe.render(dna), signal);
    const special = () => this.#answers.picture(call, signal).catch(refusal);
    const isSlow = call && view in PLAYED && !this.#answers.has(call);
    const show = async (answer, note) => {
      const picture = answer?.url ? answer : await plain();
      this.#scene = scene;
      fill(
        this.#note,
        withCode(note ?? answer?.refusal ?? NOTES[picture.solution] ?? (answer && NOTES[view] ? NOTES[view] : "")),
      );
      if (!this.#changed("picture", picture.url + view)) return;
      this.#stepper.load((this.#drawn.replay = null));
      fill(this.#picture, (this.#sheet = sheetOf(picture, `The ${recipe.problem.name}: ${labelOf(view)}`)));
    };
    await (isSlow ? show(null, "The agent is playing…") : show(call && (await special())));
    if (this.#view === "paint") await this.#painter.setLevel(scene, await plain(), signal);

    return async () => {
      if (isSlow) await show(await special());
      if (view !== "solution" || !settled || this.#drawn.replay) return;
      const replay = await replayOf(scene, this.#answers, signal).catch(refusal);
      this.#stepper.load((this.#drawn.replay = replay?.length ? replay : null));
    };
  }

  /** With no level to show, the painter still needs its tiles. */
  async prepare(signal) {
    if (this.#view === "paint") await this.#painter.loadSprites(signal);
  }

  get #view() {
    return viewOf(this.#frame.options.view, new Recipe(this.#frame.state));
  }

  #changed(part, value) {
    return this.#drawn[part] !== (this.#drawn[part] = value);
  }

  /** It has the level in view until it is typed in. Once emptied it stays so, as the user is about to paste. */
  #dnaEditor() {
    const frame = this.#frame;
    let isEmptied = false;
    const onedit = (pasted, how) => {
      isEmptied = !pasted;
      frame.setOptions({ pasted }, how);
    };
    const editor = new Editor({
      label: "DNA",
      name: "dna",
      value: () => frame.options.pasted || (isEmptied ? "" : (this.#scene?.dna ?? "")),
      onedit,
    });
    editor.element.addEventListener("focusout", () => (isEmptied = false));
    editor.element.addEventListener("reveal", () => frame.setOptions({ view: "dna" }, { refresh: false }));
    return editor;
  }

  #searchButton() {
    const frame = this.#frame;
    const onclick = () => {
      const algorithm = new Recipe(frame.state).isSearch ? frame.options.algorithm : "anneal";
      setKeepingWork(frame, { algorithm, start: this.#scene.dna, pasted: "", usesGrammar: false, count: 1 });
    };
    const button = h(
      "button",
      { onclick, title: "Change this level a little at a time, toward the targets." },
      "Search from this level",
    );
    return bind(button, () => (button.disabled = this.#scene?.recipe.pasted !== frame.options.pasted));
  }

  #chooser(levels) {
    const choices = levels.map(({ level, title }) => ({
      value: level,
      label: title ? `${level}. ${title}` : String(level),
    }));
    const value = () => Math.min(this.#frame.options.level, levels.length);
    return select({ label: "Level in the file", name: "level", choices, ...this.#frame.option("level"), value });
  }
}

function viewsOf({ problem, agent, board }) {
  const has = { solution: problem.solver, paint: board };
  return VIEWS.filter((name) => (name in PLAYED ? agent : !(name in has) || has[name]));
}

function viewOf(wanted, recipe) {
  return viewsOf(recipe).includes(wanted) ? wanted : "level";
}

/** A long level is cut into strips, which are set one under another like lines of text. */
function sheetOf({ url, width, height }, label) {
  const strips = width / height < 4 ? 1 : Math.round(Math.sqrt(width / height / USUAL_SHAPE)) || 1;
  const images = Array.from({ length: strips }, (_, strip) =>
    h("img", { src: url, alt: "", style: { "object-position": `${(100 * strip) / (strips - 1 || 1)}%` } }),
  );
  const style = { "--strips": strips, "--shape": width / strips / height };
  return h("div.strips", { role: "img", "aria-label": label, style }, images);
}
