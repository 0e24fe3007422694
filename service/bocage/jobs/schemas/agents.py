"""What a request may say about an agent."""

from typing import Annotated, Any, Literal

from pydantic import Field

from bocage.core.streams import MAX_SEED
from bocage.jobs.schemas.common import Real, Schema, Whole

Positive = Annotated[Whole, Field(ge=1, le=2**31 - 1)]
Seed = Annotated[Whole, Field(ge=0, le=MAX_SEED)]


class AgentSettings(Schema):
    """The fields that only some agents take. `/v1/levels/problems` lists each agent's, with their defaults."""

    model: Literal["table", "network"] | None = None
    """`q_learning`: what holds its values."""
    epsilon: Real | None = None
    """A learner's share of random moves."""
    rate: Real | None = None
    """How far a learner moves a value toward what it has just seen."""

    def given_settings(self) -> dict[str, Any]:
        names = {*AgentSettings.model_fields, "demonstrations"}
        return {name: value for name in sorted(names) if (value := getattr(self, name, None)) is not None}


class AgentFields(AgentSettings):
    agent: str | None = Field(default=None, max_length=100)
    """By default, the first that `/v1/levels/problems` lists for the problem."""
    episodes: Positive | None = None
    """How many times it plays. Each agent has its own default."""
    max_steps: Positive | None = None
    """The length of an episode: 300 on a grid."""


class Examination(AgentFields):
    """How levels are played, where a target names an agent's figure."""

    seed: Seed = 0
    """Every level is played with this seed, so `/v1/levels/playtest` with it gives the same figures."""
