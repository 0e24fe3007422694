// The heightmap in use: a sample that is made in the page, or a PNG that the user has dropped or chosen.

import { group } from "../../frame/controls.js";
import { fill, h, icon, picture, saveFile } from "../../frame/dom.js";
import { base64Of, isPng, mountains, pngOf, sampled } from "../../views/heightmaps.js";
import { bytes } from "../../views/readings.js";
import { shelve, shelved } from "./shelf.js";

const SAMPLE_PIXELS = 193;
const MOST_BYTES_IN_A_LINK = 48_000;
const TOO_LARGE = `Too large for a link, which holds up to ${bytes(MOST_BYTES_IN_A_LINK)}. Send the file with it.`;
const REBUILT = "A link holds only this sample's seed, from which it is rebuilt.";
const HEADER_BYTES = 24;

export class Source {
  /** @type {File} */
  file;
  /** Its width and height. */
  pixels;
  /** Of the sample, and otherwise null. */
  base64;
  /** Resolves once the file is the one that the draft names. */
  restored;
  #frame;
  #onchange;
  #thumbnail = h("div.thumbnail");
  #about = h("div.about");
  #sharing = h("p.sharing", { role: "status" });

  constructor(frame, onchange) {
    this.#frame = frame;
    this.#onchange = onchange;
    const chooser = h("input", { type: "file", accept: "image/png", hidden: true, "aria-label": "Heightmap" });
    chooser.addEventListener("change", () => this.#take(chooser.files[0]).finally(() => (chooser.value = "")));
    this.element = group(
      "Heightmap",
      h("div.heightmap", this.#thumbnail, this.#about),
      h(
        "div.row",
        h("button.primary", { onclick: () => chooser.click() }, "Choose a PNG"),
        h("button", { onclick: () => this.#nextSample() }, icon("dice"), "Another sample"),
        h("button.quiet", { onclick: () => saveFile(this.file, this.file.name) }, "Save"),
        chooser,
      ),
      this.#sharing,
    );
    this.#listenForDrops(frame.stage.closest(".workbench"));
    this.restored = this.#restore();
  }

  async #restore() {
    const { file, image, shelf } = this.#frame.state.options;
    const content = decoded(image);
    if (isHeightmap(content)) return this.#use(content, file || "heightmap.png");
    this.#useSample();
    if (!file) return;
    const kept = (await shelved()).find(({ id }) => id === shelf);
    if (shelf !== this.#frame.state.options.shelf) return; // Another file has come meanwhile.
    if (!kept) return this.#warn(`“${file}” was too large for the link, so this is the sample. Drop that file here.`);
    this.#use(kept.content, file);
    this.#onchange();
  }

  async #take(file) {
    if (!file) return;
    const content = new Uint8Array(await file.arrayBuffer());
    if (!isHeightmap(content)) return this.#frame.fail(new Error(`“${file.name}” is not a PNG file.`));
    const shelf = fitsLink(content) ? "" : crypto.getRandomValues(new Uint32Array(2)).join("-");
    if (shelf) await shelve(shelf, content);
    this.#use(content, file.name);
    this.#frame.setOptions({ file: file.name, image: shelf ? "" : base64Of(content), shelf });
    this.#onchange();
  }

  #nextSample() {
    this.#frame.setOptions({ sample: this.#frame.state.options.sample + 1, file: "", image: "", shelf: "" });
    this.#useSample();
    this.#onchange();
  }

  #useSample() {
    const { sample } = this.#frame.state.options;
    const content = pngOf(sampled(mountains(sample), SAMPLE_PIXELS));
    this.#use(content, `sample-${sample}.png`, true);
    this.base64 = base64Of(content);
  }

  #use(content, name, isSample = false) {
    const header = new DataView(content.buffer);
    const file = (this.file = new File([content], name, { type: "image/png" }));
    this.pixels = [header.getUint32(16), header.getUint32(20)];
    this.base64 = null;
    fill(
      this.#about,
      h("strong", name),
      h("span.muted", `${this.pixels.join(" × ")} pixels, ${bytes(file.size)}`),
      h("span.muted", "Drop a PNG anywhere here. White is high, and black is low."),
    );
    if (!isSample && !fitsLink(content)) this.#warn(TOO_LARGE);
    else fill(this.#sharing, isSample ? REBUILT : "A link holds this heightmap.").classList.remove("warning");
    // The service says what is wrong with a file that the browser cannot show.
    picture(file).catch(() => null).then((image) => file === this.file && fill(this.#thumbnail, image));
  }

  #warn(text) {
    fill(this.#sharing, text).classList.add("warning");
  }

  #listenForDrops(area) {
    const listen = (name, isOver) =>
      area.addEventListener(name, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        area.classList.toggle("dropping", isOver);
        if (name === "drop") this.#take(event.dataTransfer.files[0]);
      });
    listen("dragover", true);
    listen("dragleave", false);
    listen("drop", false);
  }
}

function fitsLink(content) {
  return content.length <= MOST_BYTES_IN_A_LINK;
}

function isHeightmap(content) {
  return content.length >= HEADER_BYTES && isPng(content);
}

function decoded(base64) {
  try {
    return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  } catch {
    return new Uint8Array();
  }
}
