// The run as it goes: its chart, and the buttons that stop it and let it go on.

import { button, counted, fill, h } from "../kit.js";
import { chart, figure } from "./parts.js";
import { setKeepingWork } from "./work.js";

export class Progress {
  // Each has a place of its own, so that the second click of a double click lands on a button that is switched off.
  #stop = button("Stop", () => this.#frame.setOptions({ stopAt: this.#going.run.reached }));
  #goOn = button("Go on", () => this.#extend());
  #back = button("Back to breeding", () => setKeepingWork(this.#frame, { pasted: "" }));
  #title = h("h3");
  #chart = h("div.grown.output");
  #status = h("p.muted.output");
  #header = h("header", this.#title, h("span.row", this.#stop, this.#goOn, this.#back));
  element = h("section.card.progress", { "aria-label": "Progress" }, this.#header, this.#chart, this.#status);
  #frame;
  #run = null;
  /** The run that is under way and its goal, if there is one. It may not have begun to report. */
  #going = null;
  #drawing = 0;

  constructor(frame) {
    this.#frame = frame;
    this.#draw();
  }

  start(run, goal) {
    this.#going = { run, goal };
    this.#draw();
  }

  rest() {
    this.#going = null;
    this.#draw();
  }

  /** Null is for a level that no run gave. Generations may come far faster than they can be drawn. */
  follow(run) {
    this.#run = run;
    if (run && this.#going) this.#drawing ||= requestAnimationFrame(() => this.#draw());
    else this.rest();
  }

  #extend() {
    const { options, setOptions } = this.#frame;
    this.#goOn.disabled = true;
    setOptions({
      stopAt: this.#run.reached + Math.max(this.#run.isSearch ? options.evaluations : options.generations, 1),
      selected: "",
    });
  }

  #draw() {
    this.#drawing = 0;
    const [run, going, { pasted, held }] = [this.#run, this.#going, this.#frame.options];
    const found = !going && run?.answer?.stopped === "found";
    this.#title.textContent = run?.isSearch ? "Search" : "Evolution";
    Object.assign(this.#stop, { disabled: !going, hidden: Boolean(pasted) });
    Object.assign(this.#goOn, { disabled: Boolean(going || !run?.answer || found || held), hidden: Boolean(pasted) });
    this.#back.hidden = !pasted;
    const history = run?.history ?? [];
    if (!history.length) {
      fill(this.#status);
      return fill(
        this.#chart,
        h(
          "p.aside",
          going ? "Starting…" : pasted ? "Nothing is bred while you look at DNA of your own." : "No run yet.",
        ),
      );
    }
    const { generation, evaluations } = history.at(-1);
    const room = run.isSearch
      ? history.length
      : Math.max(Math.min(going?.goal ?? 0, 2 * generation + 30), generation) + 1;
    fill(this.#chart, chart(`Fitness by ${run.isSearch ? "step" : "generation"}`, linesOf(history), room));
    const [unit, at] = run.isSearch ? ["Evaluation", evaluations] : ["Generation", generation];
    const when = going
      ? `${unit} ${at} of ${going.goal}`
      : `${found ? "Found" : "Stopped"} at ${unit.toLowerCase()} ${at}`;
    fill(this.#status, when, !run.isSearch && ` · ${counted(evaluations, "level")}`);
  }
}

function linesOf(history) {
  const series = (name) => history.map((moment) => moment[name]);
  const least = (values, start) => values.reduce((low, value) => Math.min(low, value ?? low), start);
  const line = (name, key, range) => ({ name, values: series(key), range, latest: figure(series(key).at(-1)) });
  const range = [least(series("mean"), 0.9), 1];
  const lines = [line("best fitness", "best", range), line("mean", "mean", range)];
  const scores = series("best_score").filter((score) => score != null);
  if (!scores.length) return lines;
  const [low, high] = [
    least(scores, Infinity),
    -least(
      scores.map((score) => -score),
      Infinity,
    ),
  ];
  return [...lines, line("score", "best_score", [low, high + (high - low) / 6])];
}
