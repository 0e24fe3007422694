// The run as it goes: its chart, and the button that stops it or lets it go on.

import { counted, fill, h } from "../../frame/dom.js";
import { chart, figure } from "./parts.js";
import { setKeepingWork } from "./work.js";

export class Progress {
  #button = h("button", { onclick: () => this.#press() });
  #chart = h("div.grown");
  #status = h("p.muted");
  #header = h("header", h("h3", "Evolution"), this.#button);
  element = h("section.card.progress", { "aria-label": "Evolution" }, this.#header, this.#chart, this.#status);
  #frame;
  #run = null;
  /** The run that is under way and its goal, if there is one. It may not have begun to report. */
  #going = null;
  #drawing = 0;

  constructor(frame) {
    this.#frame = frame;
  }

  start(run, goal) {
    this.#going = { run, goal };
    this.#draw();
  }

  rest() {
    this.#going = null;
    this.#draw();
  }

  /** Null is for pasted DNA. Generations may come far faster than they can be drawn. */
  follow(run) {
    this.#run = run;
    if (run && this.#going) this.#drawing ||= requestAnimationFrame(() => this.#draw());
    else this.rest();
  }

  #press() {
    const { state, setOptions } = this.#frame;
    if (this.#going) setOptions({ stopAt: Math.max(this.#going.run.reached, 0) });
    else if (!this.#run) setKeepingWork(this.#frame, { pasted: "" });
    else setOptions({ stopAt: Math.max(this.#run.reached, 0) + state.options.generations, selected: "" });
  }

  #draw() {
    this.#drawing = 0;
    const run = this.#run;
    const found = !this.#going && run?.answer?.stopped === "found";
    this.#button.textContent = this.#going ? "Stop" : run ? "Go on" : "Back to breeding";
    this.#button.hidden = found;
    if (!run?.history.length) {
      fill(this.#status);
      const why = this.#going || run ? "Starting…" : "Nothing is bred while you look at DNA of your own.";
      return fill(this.#chart, h("p.aside", why));
    }
    const series = (name) => run.history.map((moment) => moment[name]);
    const least = (values, start) => values.reduce((low, value) => Math.min(low, value ?? low), start);
    const range = [least(series("mean"), 0.9), 1];
    const scores = series("best_score").filter((score) => score != null);
    const line = (name, key, range) => ({ name, values: series(key), range, latest: figure(series(key).at(-1)) });
    const lines = [line("best fitness", "best", range), line("mean", "mean", range)];
    if (scores.length) {
      const [low, high] = [least(scores, Infinity), -least(scores.map((score) => -score), Infinity)];
      lines.push(line("score", "best_score", [low, high + (high - low) / 6]));
    }
    const { generation, evaluations } = run.history.at(-1);
    const length = Math.max(Math.min(this.#going?.goal ?? 0, 2 * generation + 30), generation) + 1;
    fill(this.#chart, chart("Fitness by generation", lines, length));
    const ended = `${found ? "Found" : "Stopped"} at generation ${generation}`;
    const when = this.#going ? `Generation ${generation} of ${this.#going.goal}` : ended;
    fill(this.#status, `${when} · ${counted(evaluations, "level")}`);
  }
}
