// A plain L-system with no `iterations`, as books print them, grows for ever. The page chooses where to stop it.

const MODEST = 5000;
const MOST_ON_THE_SLIDER = 100_000;
const MODULES_A_SEGMENT = 10; // Some grammars draw little or nothing, and grow all the same.
const LAST_GENERATION = 50;
const FORECAST_ENDS = { modules: 1e100, rows: 1000 };

/**
 * `{usual, last}`: the generation to show, and the slider's end. Null if a check gives no reason to stop the grammar.
 * Only a forecast can prove that it never ends, so any other is first left to grow, and may then be `unproved`.
 */
export function stopsFor({ analysis, mayBeEndless }) {
  if (!mayBeEndless || !analysis?.generations.length || analysis.functional) return null;
  const { generations } = analysis;
  const lastUnder = (most) => {
    const over = generations.findIndex(({ segments, modules }) => segments > most || modules > MODULES_A_SEGMENT * most);
    return Math.min(over < 0 ? generations.length - 1 : Math.max(over - 1, 0), LAST_GENERATION);
  };
  const unproved = generations.at(-1).modules < FORECAST_ENDS.modules && generations.length < FORECAST_ENDS.rows;
  return { usual: lastUnder(MODEST), last: lastUnder(MOST_ON_THE_SLIDER), unproved };
}
