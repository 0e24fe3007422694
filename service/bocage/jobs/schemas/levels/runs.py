"""`POST /v1/levels/evolve` and `POST /v1/levels/search`"""

from typing import Annotated, Any, Literal, NotRequired, Self, get_args

from pydantic import Field, field_validator, model_validator
from typing_extensions import TypedDict

from bocage.jobs.schemas.common import Answer, Real, Schema, SeededRequest, Whole, invalid
from bocage.jobs.schemas.levels.common import FileRequest, Level, LevelRequest
from bocage.jobs.schemas.quests import TextRequest

FORMATS = {"json": "application/json", "events": "text/event-stream"}

MOST_GENERATIONS = 100_000
MOST_LEVELS = 1000

_Share = Annotated[Real, Field(ge=0, le=1)]
_Positive = Annotated[Whole, Field(ge=1, le=2**53)]
_Bound = Annotated[Real, Field(ge=-1e100, le=1e100)]


class Axis(Schema):
    """An axis of the archive. Text alone is short for `{"metric": ...}`."""

    metric: str
    """A metric, or an expression over them."""
    min: _Bound | None = None
    """Without `min` and `max`, the range is the problem's own, or else is guessed from some random levels."""
    max: _Bound | None = None
    bins: Whole = Field(default=12, ge=1, le=100)

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        return {"metric": given} if isinstance(given, str) else given


class RunRequest(TextRequest, SeededRequest, LevelRequest):
    """What evolution and local search share."""

    count: Whole = Field(default=1, ge=1, le=MOST_LEVELS)
    """How many levels, which must really differ."""
    stop_early: bool | None = None
    """Stops once it holds `count` feasible levels, unless there is a score to raise. All but `map_elites` do."""
    model: str | None = Field(default=None, repr=False)
    """A model from `/v1/levels/learn`. Every level is then in its style."""
    fixed: str | None = None
    """A template of the DNA, which sets the size. All of it is locked, but for the `free` character."""
    free: str = Field(default="?", pattern=r"^[^\r\n/]$")
    """The character that marks a free place in `fixed`."""
    symmetry: Literal["left_right", "top_bottom", "both"] | None = None
    """Mirrors the terrain: `left_right`, `top_bottom` or `both`. What stands on it is not doubled."""
    mutation: Literal["features", "point", "swap", "invert", "shift", "gaussian", "subtree"] | None = None
    """By default, the first that suits the DNA."""
    patience: _Positive | None = None
    """Generations or steps with no gain, after which the run starts again from random levels."""
    scoring: Literal["problem", "caller"] | None = None
    """`caller` is ask and tell, which is the only way for `custom`. Else the default is `problem`."""
    scores: list[Real] | None = None
    """A score for each of the last answer's `candidates`, in order. Higher is better."""
    state: str | None = None
    """An earlier answer's `state`, to go on from."""
    format: Literal["json", "events"] = "json"
    """`events` streams the progress, and then the answer, as server-sent events."""

    @field_validator("algorithm", mode="before", check_fields=False)
    @classmethod
    def _is_not_of_the_other_route(cls, given: Any) -> Any:
        for route, model in (("evolve", EvolveRequest), ("search", SearchRequest)):
            if not issubclass(cls, model) and given in get_args(model.model_fields["algorithm"].annotation):
                raise invalid(f"`{given}` belongs to `/v1/levels/{route}`, and to `bocage levels {route}`.")
        return given

    @model_validator(mode="after")
    def _has_nothing_unused(self) -> Self:
        has_grammar = self.grammar is not None or self.library is not None
        for name in ("fixed", "symmetry", "dna"):
            if has_grammar and getattr(self, name, None) is not None:
                raise invalid("With a grammar, all DNA is a result of it. Write what must hold into its rules.", name)
        for name in (
            ("grammar", "library", "symmetry", "mutation", "crossover", "level") if self.model is not None else ()
        ):
            if getattr(self, name, None) is not None:
                raise invalid("It has no use with a `model`, which makes and changes levels in its own way.", name)
        for name in ("params", "start", "pin", "rules", "grammar_sha256"):
            if getattr(self, name) and not has_grammar:
                raise invalid("It is for a grammar, and there is none. A problem's settings go in `options`.", name)
        needs = {"max_steps": has_grammar, "free": self.fixed is not None}
        for name, what in (("max_steps", "a grammar. An agent's goes in `playtest`"), ("free", "`fixed`")):
            if not needs[name] and getattr(self, name) != RunRequest.model_fields[name].default:
                raise invalid(f"It is for {what}.", name)
        if self.scores is not None and self.state is None:
            raise invalid("Send the `state` that came with the candidates too.", "scores")
        return self


class EvolveRequest(RunRequest):
    """Levels that meet their targets, bred by a genetic algorithm."""

    algorithm: Literal["genetic", "steady_state", "map_elites"] = "genetic"
    """`genetic`, `steady_state` or `map_elites`."""
    population: Whole = Field(default=100, ge=2)
    """Levels alive at once. `map_elites` starts from this many."""
    generations: Annotated[Whole, Field(ge=0, le=MOST_GENERATIONS)] | None = None
    """Generations to breed in this request, after the random first. By default, fewer where a problem is costly."""
    elites: Annotated[Whole, Field(ge=0)] | None = None
    """In `genetic`, how many of the best live on unchanged. By default a fiftieth, and at least 1."""
    offspring: _Positive | None = None
    """Children in a generation of `steady_state` (by default, a quarter of `population`) or `map_elites` (all)."""
    selection: Literal["tournament", "roulette", "rank", "uniform"] | None = None
    """By default `tournament` for `genetic`, `roulette` for `steady_state`, and `uniform` for `map_elites`."""
    tournament_size: _Positive | None = None
    """A parent is the best of this many: by default 16 for a permutation, and else 4."""
    crossover: (
        Literal[
            "block",
            "columns",
            "one_point",
            "two_point",
            "uniform",
            "partially_mapped",
            "order",
            "blend",
            "subtree",
            "towers",
        ]
        | None
    ) = None
    """By default, the first that suits the DNA."""
    crossover_rate: _Share | None = None
    """The share of children that have two parents. The default suits the DNA."""
    mutation_rate: _Share = 1
    """The share of children that are mutated."""
    axes: Annotated[list[Axis], Field(min_length=2, max_length=2)] | None = None
    """For `map_elites`: two metrics or expressions, each as text or as `{metric, min, max, bins}`."""

    @model_validator(mode="after")
    def _suits_the_algorithm(self) -> Self:
        users = {
            "elites": ["genetic"],
            "offspring": ["steady_state", "map_elites"],
            "axes": ["map_elites"],
            "patience": ["genetic", "steady_state"],
        }
        for name, algorithms in users.items():
            if getattr(self, name) is not None and self.algorithm not in algorithms:
                raise invalid(f"It is for `{'` and `'.join(algorithms)}`, and this is `{self.algorithm}`.", name)
        usual = "tournament" if self.algorithm == "genetic" else None
        if self.tournament_size is not None and (self.selection or usual) != "tournament":
            raise invalid("It needs the `selection` `tournament`.", "tournament_size")
        for name in ("crossover", "mutation"):
            if getattr(self, name) and getattr(self, f"{name}_rate") == 0:
                raise invalid(f"`{name}_rate` is 0, so it would never be used.", name)
        if self.elites is not None and self.elites >= self.population:
            raise invalid(f"It must be below `population`, which is {self.population:,}.", "elites")
        return self


class SearchRequest(FileRequest, RunRequest):
    """Levels that meet their targets, found by changing one level a little at a time."""

    algorithm: Literal["hill_climb", "anneal", "gradient"] = "anneal"
    """`hill_climb`, `anneal`, or `gradient` for real-valued genes."""
    dna: str | None = None
    """The level to start from, which sets the size. By default, the best of a few random ones."""
    max_evaluations: _Positive | None = None
    """Levels to score in this request. By default a million, or fewer where a problem is costly."""
    neighbours: _Positive = 32
    """Changes that `hill_climb` and `anneal` try at each step."""

    @model_validator(mode="after")
    def _suits_the_algorithm(self) -> Self:
        if self.level is not None and self.dna is None:
            raise invalid("It chooses a level of `dna`, and there is none.", "level")
        for name in ("neighbours", "mutation") if self.algorithm == "gradient" else ():
            if getattr(self, name) != SearchRequest.model_fields[name].default:
                raise invalid("It is for `hill_climb` and `anneal`, and this is `gradient`.", name)
        return self


class Moment(TypedDict):
    """A run after one generation. `best` and `best_score` are of the best level so far; `best` and `mean` are fitness.

    `diversity` is the mean distance between two levels of the generation, from 0 to 1.
    """

    generation: int
    evaluations: int
    best: float
    mean: float
    diversity: float
    best_score: float | None
    mean_score: float | None


class ArchiveAxis(TypedDict):
    metric: str
    min: float
    max: float
    bins: int


class Elite(Level):
    """The best level of one cell, which is a bin on each axis, from 0."""

    cell: list[int]


class Archive(TypedDict):
    axes: list[ArchiveAxis]
    elites: list[Elite]


Stopped = Literal["found", "budget", "scoring", "deadline"]


class RunAnswer(Answer):
    """`levels` has the best first. `history` covers this request, and `evaluations` the whole run.

    `stopped` is `scoring` when `candidates` wait for the caller's scores, and `deadline` when time ran out first.
    """

    best: Level
    levels: list[Level]
    history: list[Moment]
    evaluations: int
    stopped: Stopped
    state: str
    candidates: NotRequired[list[str]]
    archive: NotRequired[Archive]
    grammar_sha256: NotRequired[str]
