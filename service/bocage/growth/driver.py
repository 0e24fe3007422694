"""The one way to grow a grammar, whatever its world: compiles it, runs it, and words its refusals."""

from bocage.core.cache import CACHE
from bocage.core.context import Context
from bocage.core.diagnostics import TOP, Remedy, adding, diagnostic
from bocage.core.errors import LimitExceeded
from bocage.growth.compile.compiler import compile_grammar
from bocage.growth.compile.program import BoundProgram, GrowthProgram
from bocage.growth.engine.generations import run
from bocage.growth.engine.outcome import Growth
from bocage.growth.kernels.world import World
from bocage.growth.runner import Runner
from bocage.growth.vocabulary import Vocabulary
from bocage.language.files import GrammarFiles

_BYTES_A_BYTE = 400
_LEAST_BYTES = 20_000
_USUAL_ITERATIONS = 5


def growth_program(files: GrammarFiles, vocabulary: Vocabulary) -> GrowthProgram:
    key = (vocabulary.kind, files.sha256, files.bounds)
    program: GrowthProgram | None = CACHE.get(key)
    if program is None:
        program = compile_grammar(files, vocabulary)
        CACHE.put(key, program, _LEAST_BYTES + files.size * _BYTES_A_BYTE)
    return program


def grow(
    program: GrowthProgram,
    bound: BoundProgram,
    world: World,
    context: Context,
    *,
    most_segments: int,
    drawn: bool = True,
) -> Growth:
    """What it builds is in the world. `most_segments` and `drawn` are as for `run`."""
    growth = Growth()
    try:
        run(Runner(program, bound, world, context), growth, most_segments=most_segments, drawn=drawn)
    except LimitExceeded as refusal:
        if bound.iterations is None and growth.sizes:
            raise _with_causes(refusal, program) from None
        raise
    return growth


def iterations_remedy(refusal: LimitExceeded) -> Remedy:
    return adding(f"iterations: {max(1, min(refusal.extra.get('iterations_that_fit', 1), _USUAL_ITERATIONS))}")


def _with_causes(refusal: LimitExceeded, program: GrowthProgram) -> LimitExceeded:
    """For growth that nothing ended. A misspelt word can do that, as when `Trunk` is read as `T` and more letters."""
    causes = ["No `iterations` is set, so growth goes on while any rule applies."]
    doubts = (one for one in program.warnings if one["code"] in ("doubtful-notation", "unknown-symbol"))
    if doubt := next(doubts, None):
        causes.append(f"Line {doubt['line']}: {doubt['message']} {doubt['hint']}")
    hint = "Set `iterations:`, or end the rules with guards."
    endless = diagnostic("error", "no-iterations", causes[0], TOP, hint, iterations_remedy(refusal))
    return LimitExceeded(" ".join([refusal.detail, *causes]), [endless], **refusal.extra)
