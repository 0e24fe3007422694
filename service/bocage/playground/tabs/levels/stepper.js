// Steps through a solution. At step 0 the whole of it is shown, as the service draws it.

import { counted, fill, h, icon, iconButton } from "../kit.js";

const STEP_MILLISECONDS = 220;

export class Stepper {
  #range = h("input", {
    type: "range",
    min: 0,
    max: 0,
    value: 0,
    "aria-label": "Step",
    oninput: () => this.#go(this.#step),
  });
  #words = h("output");
  #play = iconButton("play", "Play", () => (this.#timer ? this.#pause() : this.#start()));
  element = h(
    "div.stepper",
    { hidden: true },
    this.#play,
    iconButton("back", "Step back", () => this.#go(this.#step - 1)),
    iconButton("forward", "Step on", () => this.#go(this.#step + 1)),
    this.#range,
    this.#words,
  );
  #frame;
  #onstep;
  #replay = null;
  #timer = 0;

  /** `onstep(picture)` is given the position's picture, or null for the whole solution. */
  constructor(frame, onstep) {
    [this.#frame, this.#onstep] = [frame, onstep];
    frame.signal.addEventListener("abort", () => this.#pause());
  }

  /** A replay is as replays.js makes it. Without one, the stepper is hidden. */
  load(replay) {
    this.#pause();
    this.#replay = replay;
    this.element.hidden = !replay;
    Object.assign(this.#range, { max: replay?.length ?? 0, value: 0 });
    fill(this.#words, replay && counted(replay.length, "move"));
  }

  get #step() {
    return this.#range.valueAsNumber;
  }

  #go(step) {
    this.#pause();
    this.#show(step);
  }

  #show(wanted) {
    this.#range.value = wanted;
    const [replay, step] = [this.#replay, this.#step];
    const words = step ? [`Move ${step} of ${replay.length}`, replay.describe(step)] : [counted(replay.length, "move")];
    fill(this.#words, (this.#range.ariaValueText = words.filter(Boolean).join(": ")));
    if (step === replay.length) this.#pause();
    this.#frame.attempt(async () => {
      const picture = step ? await replay.draw(step, this.#frame.signal) : null;
      if (replay === this.#replay && step === this.#step) this.#onstep(picture);
    });
  }

  #start() {
    this.#timer = setInterval(() => this.#show(this.#step + 1), STEP_MILLISECONDS);
    this.#setButton("pause", "Pause");
    this.#show((this.#step % this.#replay.length) + 1);
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#setButton("play", "Play");
  }

  #setButton(name, label) {
    Object.assign(fill(this.#play, icon(name)), { title: label, ariaLabel: label });
  }
}
