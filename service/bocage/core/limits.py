"""The limits on a job.

A limit may refuse a job. It never changes a result.
"""

from collections.abc import Mapping
from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from bocage.core.diagnostics import Place, diagnostic, did_you_mean
from bocage.core.errors import BocageError, InvalidField, LimitExceeded

LONGEST_TEXT = 1 << 24
"""No text longer than this is ever built, whatever `max_text` is."""
DEEPEST_NESTING = 150
"""The walks over a parsed grammar recurse, and this keeps them inside Python's stack."""


class Limits(BaseModel):
    """The limits in force. An operator sets them; a request can only lower them."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    max_body_bytes: int = Field(default=4 << 20, ge=1, description="Bytes in a request's body.")
    max_image_bytes: int = Field(default=96 << 20, ge=1, description="Bytes in a body with a heightmap or density map.")
    max_grammar_bytes: int = Field(default=1 << 20, ge=1, description="Bytes in a grammar, with all that it includes.")
    max_rules: int = Field(default=350_000, ge=1, description="Rules in a grammar, with all that it includes.")
    max_nesting: int = Field(
        default=100, ge=1, le=DEEPEST_NESTING, description="Depth of expressions, Tracery actions and `~>` rules."
    )
    max_things: int = Field(default=50_000, ge=1, description="Things in a request's `rules`.")
    max_output_bytes: int = Field(default=128 << 20, ge=1, description="Bytes in an answer.")
    max_count: int = Field(default=100_000, ge=1, description="Results in one answer.")
    max_steps: int = Field(default=100_000, ge=1, description="The largest `max_steps` that a text job may use.")
    max_text: int = Field(default=1_000_000, ge=1, le=LONGEST_TEXT, description="Characters in one result.")
    max_alternatives: int = Field(default=200_000, ge=1, description="Alternatives that one paired rule stands for.")
    max_search: int = Field(default=100_000, ge=1, description="Steps of search to find one result.")
    max_counting: int = Field(default=400_000, ge=1, description="Steps of counting to find one numbered result.")
    max_work: int = Field(default=20_000_000, ge=1, description="Steps of expansion and search in one text job.")
    max_triangles: int = Field(default=5_000_000, ge=1, description="Triangles in one mesh file.")
    max_iterations: int = Field(default=10_000, ge=1, description="Generations of a growth grammar.")
    max_modules: int = Field(default=20_000_000, ge=1, description="Symbols and arguments in one generation.")
    max_segments: int = Field(default=2_000_000, ge=1, description="Segments, leaves and corners that growth places.")
    max_growth_work: int = Field(default=1_000_000_000, ge=1, description="Steps of rewriting and drawing in one job.")
    max_pixels: int = Field(default=4097 * 4097, ge=1, description="Pixels in a heightmap or a density map.")
    max_roads: int = Field(default=250_000, ge=1, description="Edges in a road network, with its loops.")
    max_corners: int = Field(default=100_000, ge=1, description="Points in a map's polygons and existing roads.")
    max_lots: int = Field(default=500_000, ge=1, description="Lots in one town.")
    max_places: int = Field(default=1_000, ge=1, description="Settlements and sites in one world.")
    max_species: int = Field(default=64, ge=1, description="Species in one world. Each set of tags makes another.")
    max_plants: int = Field(default=1_000_000, ge=1, description="Points that are scattered in one chunk.")
    max_volumes: int = Field(default=100_000, ge=1, description="Obstacles and `inside` volumes, with each corner.")
    max_rooms: int = Field(default=1_000, ge=1, description="Rooms in one dungeon.")
    max_tiles: int = Field(default=16_000_000, ge=1, description="Tiles that a dungeon is laid out on.")
    max_cells: int = Field(default=65_536, ge=1, description="Cells or genes in one level.")
    max_example_cells: int = Field(default=262_144, ge=1, description="Cells in all the examples of a model.")
    max_wave: int = Field(default=400_000_000, ge=1, description="Cells of a learnt level, times its model's patterns.")
    max_population: int = Field(default=100_000, ge=1, description="Levels in a population.")
    max_genes: int = Field(default=50_000_000, ge=1, description="Cells or genes in a whole population.")
    max_evaluations: int = Field(default=100_000_000, ge=1, description="Levels scored in one request.")
    max_nodes: int = Field(default=10_000_000, ge=1, description="States that a solver may hold for one level.")
    max_episodes: int = Field(default=1_000_000, ge=1, description="Episodes that an agent plays on one level.")
    max_play_work: int = Field(default=1_000_000_000, ge=1, description="Steps of play and learning on one level.")
    max_play_memory: int = Field(default=2_000_000, ge=1, description="States or steps that an agent remembers.")
    max_simulations: int = Field(default=20_000, ge=1, description="Shots simulated for one fort.")

    def lowered(self, wanted: Mapping[str, int]) -> Self:
        """These limits, with a request's lower ones in their place."""
        for name, value in wanted.items():
            if name not in Limits.model_fields:
                raise InvalidField.named(f"limits.{name}", f"No such limit. {did_you_mean(name, Limits.model_fields)}")
            if value > getattr(self, name):
                message = f"A request can only lower a limit. This one is {getattr(self, name):,} ({setting(name)})."
                raise InvalidField.named(f"limits.{name}", message)
        return self.model_copy(update=wanted) if wanted else self

    def refusal(
        self, name: str, cause: str, at: Place | None = None, kind: type[BocageError] = LimitExceeded
    ) -> BocageError:
        """The error for passing a limit. It names the cause, the limit, its value and its setting."""
        value = getattr(self, name)
        limit = f"The limit `{name}` is {value:,} ({setting(name)})."
        diagnostics = [diagnostic("error", kind.slug, cause, at, limit)] if at else []
        where = f"Line {at.line}, column {at.column}: " if at else ""
        return kind(f"{where}{cause} {limit}", diagnostics, limit=name, value=value, setting=setting(name))

    def require(self, name: str, amount: int, what: str) -> None:
        if amount > getattr(self, name):
            raise self.refusal(name, f"{what} is {amount:,}.")


def setting(name: str) -> str:
    return f"BOCAGE_{name.upper()}"


DEFAULT_LIMITS = Limits()
