// The level, large, in one of several views.

import { segments } from "../../frame/controls.js";
import { fill, h } from "../../frame/dom.js";
import { withCode } from "../../frame/editor.js";
import { refusal } from "./answers.js";
import { Painter } from "./painter.js";
import { titled } from "./parts.js";
import { setKeepingWork } from "./work.js";

const VIEWS = ["level", "solution", "replay", "heatmap", "failures", "paint", "dna"];
const labelOf = (view) => ({ heatmap: "Heat map", dna: "DNA" })[view] ?? titled(view);
const PLAYED = { replay: "gif", heatmap: "svg", failures: "svg" };
const NOTES = {
  unsolvable: "It is proved to have no solution.",
  unknown: "The search found no solution in its budget.",
  heatmap: "Where the agent went.",
  failures: "Where the agent's lost episodes ended.",
  paint: "Drag, or use the arrows and Space.",
  dna: "Paste DNA of your own.",
};
const USUAL_SHAPE = 2;

export class Easel {
  #views = h("div.views");
  #note = h("p.note.muted", { role: "status" });
  #picture = h("div.picture");
  #text = h("textarea", { "aria-label": "DNA", "data-field": "dna", spellcheck: "false", autocapitalize: "off", wrap: "off" });
  #tools = h("div.tools");
  element = h("div.easel", h("header", this.#views, this.#note), this.#tools, h("div.sides", this.#text, this.#picture));
  #frame;
  #answers;
  #painter;
  #drawn = {};

  constructor(frame, answers) {
    this.#frame = frame;
    this.#answers = answers;
    this.#painter = new Painter(frame, answers);
    fill(this.#tools, this.#painter.brushes);
    this.#text.addEventListener("input", () => frame.setOptions({ pasted: this.#text.value }));
  }

  async draw(scene, signal) {
    const { recipe, dna, level, settled } = scene;
    const { view: wanted, pasted } = this.#frame.state.options;
    const has = { solution: recipe.problem.solver, paint: recipe.board };
    const views = VIEWS.filter((name) => (name in PLAYED ? recipe.agent : !(name in has) || has[name]));
    const view = views.includes(wanted) ? wanted : "level";
    const call =
      view in PLAYED
        ? settled && recipe.playtest(dna, { picture: view, format: PLAYED[view] })
        : view === "solution" && (settled || (level.feasible && recipe.tiled)) && recipe.render(dna, { solution: true });
    const special = call && (await this.#answers.picture(call, signal).catch(refusal));
    const picture = special?.url ? special : await this.#answers.picture(recipe.render(dna), signal);
    const painting = view === "paint" && !recipe.pasted;
    if (painting) await this.#painter.draw(scene, picture, signal);

    if (this.#changed("views", views.join())) fill(this.#views, this.#buttons(views));
    this.#views.querySelectorAll("button").forEach((button, index) => (button.ariaPressed = views[index] === view));
    fill(this.#note, withCode(special?.refusal ?? NOTES[picture.solution] ?? NOTES[view]));
    this.#tools.hidden = !painting;
    this.#text.hidden = view !== "dna";
    if (document.activeElement !== this.#text) this.#text.value = pasted || dna;
    if (this.#changed("picture", painting || picture.url + view)) {
      fill(this.#picture, painting ? this.#painter.element : sheetOf(picture, `The ${recipe.problem.name}: ${labelOf(view)}`));
    }
  }

  #changed(part, value) {
    return this.#drawn[part] !== (this.#drawn[part] = value);
  }

  #buttons(views) {
    const onchange = (view) => setKeepingWork(this.#frame, view === "paint" ? { view, pasted: "" } : { view });
    return segments({ label: "View", choices: views.map((value) => ({ value, label: labelOf(value) })), onchange });
  }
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
