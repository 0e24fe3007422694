"""What a problem is: a form of DNA, the measures of a level, and the targets that make one good."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, ValidationError

from bocage.core.diagnostics import did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.kernel_random import ArrayRng
from bocage.core.limits import Limits
from bocage.formats.drawing import Drawing
from bocage.levels.genomes import Genome, Genomes, Grid, Letters, Locks, locked

Metrics: TypeAlias = dict[str, NDArray[Any]]
"""A value for each level, by the metric's name."""

USUAL_NODES = 1_000_000

Chosen = TypeVar("Chosen", bound="Options")


class Range(NamedTuple):
    """A target. Both ends are inside it."""

    min: float | None = None
    max: float | None = None


def exactly(value: float) -> Range:
    return Range(value, value)


class Preset(NamedTuple):
    """Targets that are laid over a problem's own, and options that stand where the request gives none."""

    description: str
    targets: Mapping[str, Range | None]
    options: Mapping[str, Any] = {}


class DefaultAxis(NamedTuple):
    """A metric that spreads levels out, and the values that it usually takes."""

    metric: str
    low: float
    high: float


class Tile(NamedTuple):
    letter: str
    role: str
    over: str = ""
    """For a thing that stands on the terrain, the role of what is under it."""


class TileMap(NamedTuple):
    """A level as it is shown."""

    cells: NDArray[np.uint8]
    """(rows, columns): each cell's index in `tiles`."""
    tiles: Sequence[Tile]
    view: Literal["above", "side", "board"]


class Solution(NamedTuple):
    status: Literal["solved", "unsolvable", "unknown"]
    nodes: int
    moves: str | list[Any] | None = None
    trail: tuple[tuple[int, int], ...] = ()
    """The column and row of each place on the way, from the start."""
    optimal: bool = True
    """Whether moves that win are also the best."""
    extra: Mapping[str, Any] = {}
    """What this solver adds to the answer."""


class Options(BaseModel):
    """A field's docstring is its description."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, frozen=True)


def read_options(model: type[Chosen], given: Mapping[str, Any], within: str) -> Chosen:
    """`within` is where they stand in the request, with its dot."""
    for name, value in given.items():
        if name not in model.model_fields:
            hint = did_you_mean(name, model.model_fields, f"The options are {listing(model.model_fields)}.")
            raise InvalidField.named(within + excerpt(name), f"There is no such option. {hint}")
        if isinstance(value, bool) and model.model_fields[name].annotation is not bool:
            raise InvalidField.named(within + name, "It cannot be true or false.")
    try:
        return model.model_validate(given)
    except ValidationError as refusal:
        error = refusal.errors(include_url=False, include_input=False)[0]
    place = (within + ".".join(excerpt(str(part)) for part in error["loc"])).rstrip(".")
    message = error["msg"].replace("Input should", "It must").removeprefix("Value error, ")
    message = "It must be an object" if error["type"] == "model_type" else message
    raise InvalidField.named(place, message.partition(", unable to")[0].rstrip(".") + ".")


class Setup(NamedTuple):
    """What a request says about its problem."""

    options: Mapping[str, Any] = {}
    legend: Mapping[str, str] = {}
    limits: Limits = Limits()
    sample: str | None = None
    """DNA or a template, which sets the size."""
    field: str = "dna"
    """Where the sample stands in the request."""
    preset: str | None = None
    key: int = 0
    """64 random bits, for a solver that draws."""

    def read(self, model: type[Chosen]) -> Chosen:
        return read_options(model, self.options, "options.")

    def size(self, option: str, chosen: int, sampled: int) -> int:
        """A size of the sample's, which an option may repeat but not contradict."""
        if not sampled:
            raise InvalidField.named(self.field, "It is empty.")
        if option in self.options and chosen != sampled:
            raise InvalidField.named(f"options.{option}", f"It is {chosen:,}, but `{self.field}` makes it {sampled:,}.")
        return sampled


class Problem(ABC):
    """The class describes a kind of level, and an instance has one request's size, options and legend."""

    name: ClassVar[str]
    description: ClassVar[str]
    example: ClassVar[str]
    options_model: ClassVar[type[Options]]
    tiles: ClassVar[tuple[Tile, ...]] = ()
    metrics: ClassVar[Mapping[str, str]] = {}
    """What each metric means."""
    presets: ClassVar[Mapping[str, Preset]] = {}
    symmetries: ClassVar[tuple[str, ...]] = ()
    """The ways in which a level may be turned over and still make sense: `left_right` and `top_bottom`."""
    operator_options: ClassVar[tuple[str, ...]] = ()
    """The options that only its own way of breeding reads, and so a grammar cannot follow."""
    estimated: ClassVar[frozenset[str]] = frozenset()
    """The metrics whose `estimate` may differ from their `measure`."""
    scored_by_caller: ClassVar[bool] = False
    usual_nodes: int = USUAL_NODES
    """The solver's budget, where a request gives none."""

    genome: Genome
    targets: Mapping[str, Range] = {}
    axes: tuple[DefaultAxis, ...] = ()
    """Two metrics for an archive of elites, where the problem has them."""
    terrain: NDArray[np.uint8] = np.arange(256, dtype=np.uint8)
    """For each gene, itself if it is terrain, and else the gene of what it stands on. Only terrain is mirrored."""
    locks: Locks | None = None
    """What breeding must keep of the DNA that it starts from."""

    @abstractmethod
    def __init__(self, setup: Setup) -> None: ...

    @abstractmethod
    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        """At least the wanted metrics, for a whole population. One that is not known is NaN."""

    def estimate(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        """A quicker `measure`, which steers breeding. No answer has its values."""
        return self.measure(genomes, wanted)

    def implied_targets(self, asked: Collection[str]) -> dict[str, Range | None]:
        """Changes to the default targets, which follow from those that a request has."""
        return {}

    def xsb_of(self, genes: Genomes, trail: Sequence[tuple[int, int]] = ()) -> str | None:
        """The level as other programs read it, where that is not its DNA, with a solution's trail if one is given."""
        return None

    @cached_property
    def cost(self) -> int:
        """About how many cells or states are visited to measure a level: some tens of nanoseconds each."""
        return max(self.genome.length, 1)

    def spawn(self, rng: ArrayRng, count: int, locks: Locks | None = None) -> Genomes:
        """A starting population."""
        return locked(self.genome.random(rng, count), locks)

    def mutate(self, rng: ArrayRng, genomes: Genomes, locks: Locks | None = None) -> Genomes:
        """A copy of each level with one change, by an operator that knows what a good level looks like."""
        raise NotImplementedError

    def solve(self, genes: Genomes, max_nodes: int) -> Solution:
        raise NotImplementedError

    def tile_map(self, genes: Genomes, limits: Limits) -> TileMap | None:
        """None for DNA that is not made of tiles."""
        genome = self.genome
        if not isinstance(genome, Letters):
            return None
        cells = genes.reshape(genome.height if isinstance(genome, Grid) else 1, -1)
        return TileMap(cells, [Tile(letter, "") for letter in genome.alphabet], "board")

    def drawing(self, genes: Genomes, solution: Solution | None) -> Drawing | None:
        """The picture of a level that has no tile map."""
        return None

    @classmethod
    def has_solver(cls) -> bool:
        return cls.solve is not Problem.solve
