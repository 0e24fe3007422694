// Which generation is shown. A plain L-system with no `iterations`, as books print them, grows for ever, so the page
// chooses where to stop it.

import { bind, slider } from "../kit.js";

const MODEST = 5000;
const MOST_ON_THE_SLIDER = 100_000;
const MODULES_A_SEGMENT = 10; // Some grammars draw little or nothing, and grow all the same.
const LAST_GENERATION = 50;
const FORECAST_ENDS = { modules: 1e100, rows: 1000 };

/** What a grammar says of its own number of generations, in Bocage's notation or a book's. */
export function iterationsOf(source) {
  return /^\s*(?:iterations|generations|derivation length|n)\s*[:=]\s*([^#,\n]*)/im.exec(source)?.[1].trim();
}

/** A slider from the axiom to the last generation. At its end it sets nothing, and so follows the grammar. */
export class Generations {
  #frame;
  /** The hashes of grammars that a refusal has shown to be endless, as far as this service can tell. */
  #endless = new Set();
  /** Of the tree in view: `{check, tree, last}`. */
  #known = null;

  constructor(frame) {
    this.#frame = frame;
    const chosen = () => this.inForce(frame.options, this.#known?.check);
    const last = () => this.#known?.last ?? 0;
    const onchange = (number, how) =>
      frame.setOptions({ generation: number === last() && !this.#stops(this.#known?.check) ? null : number }, how);
    const row = { label: "Generation", name: "iterations", whole: true, min: 0, onchange };
    this.element = slider({ ...row, value: () => chosen() ?? last(), max: () => Math.max(last(), chosen() ?? 0) });
    bind(this.element, () => {
      for (const input of this.element.querySelectorAll("input")) input.disabled = !this.#known && chosen() === null;
    });
  }

  /** The request's `iterations`, or null for the grammar's own. */
  inForce({ generation }, check) {
    const asked = Number.isInteger(generation) && generation >= 0 ? generation : null;
    const stops = this.#stops(check);
    return stops ? Math.min(asked ?? stops.usual, stops.last) : asked;
  }

  /** Whether a refusal is the first to show that. The grammar is then stopped like any other that is endless. */
  provesEndless(error, check) {
    if (error.problem?.iterations_that_fit == null || !stopsFor(check) || this.#stops(check)) return false;
    return Boolean(this.#endless.add(check.grammar_sha256));
  }

  /** A tree that is too large can still be seen as far as it fits. */
  withWayOut(error) {
    const generation = error.problem?.iterations_that_fit;
    const apply = () => this.#frame.setOptions({ generation });
    if (generation != null) error.actions.push({ title: `Show generation ${generation}`, apply });
    return error;
  }

  /** The service's remedy, with the generation that is in view. */
  warnings({ iterations }, check) {
    if (!this.#stops(check)) return [];
    const statement = `iterations: ${iterations}`;
    const { remedy } = check.cutShort;
    const message = `This grammar keeps growing, so it is stopped at generation ${iterations}.`;
    return [
      {
        message,
        remedy: { ...remedy, title: `Add \`${statement}\``, text: remedy.text.replace(/^iterations: *\d+/, statement) },
      },
    ];
  }

  /** Finds the last generation. If the request stopped short of it, `grow` is asked for the whole tree, once. */
  async learn({ iterations, ...request }, check, stats, grow) {
    const [before, tree] = [this.#known, JSON.stringify(request)];
    let last =
      this.#stops(check)?.last ?? (iterations == null ? stats.iterations : before?.tree === tree ? before.last : null);
    last ??= await grow(request).then(
      ({ stats }) => stats.iterations,
      (error) => this.#lastThatFits(error, check, iterations),
    );
    this.#known = { check, tree, last };
    if (!before || last >= before.last || !(iterations > last)) return;
    this.#frame.correct({ generation: null }); // The grammar now ends before the generation that was chosen.
    this.#frame.refresh();
  }

  #lastThatFits(error, check, chosen) {
    if (error.status !== 422) throw error;
    return this.provesEndless(error, check) ? this.#stops(check).last : (error.problem.iterations_that_fit ?? chosen);
  }

  #stops(check) {
    const stops = check && stopsFor(check);
    return stops && (stops.isProved || this.#endless.has(check.grammar_sha256)) ? stops : null;
  }
}

/**
 * `{usual, last}`: the generation to show, and the slider's end. Null if a check gives no reason to stop the grammar.
 * Only a forecast can prove that it never ends, so any other is first left to grow.
 */
function stopsFor({ analysis, cutShort }) {
  const lacksIterations = cutShort?.remedy?.text.startsWith("iterations:");
  if (!lacksIterations || !analysis?.generations.length || analysis.functional) return null;
  const { generations } = analysis;
  const lastUnder = (most) => {
    const over = generations.findIndex(
      ({ segments, modules }) => segments > most || modules > MODULES_A_SEGMENT * most,
    );
    return Math.min(over < 0 ? generations.length - 1 : Math.max(over - 1, 0), LAST_GENERATION);
  };
  const isProved = generations.at(-1).modules >= FORECAST_ENDS.modules || generations.length >= FORECAST_ENDS.rows;
  return { usual: lastUnder(MODEST), last: lastUnder(MOST_ON_THE_SLIDER), isProved };
}
