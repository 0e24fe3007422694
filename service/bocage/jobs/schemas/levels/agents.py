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
    discount: Real | None = None
    """`q_learning`: what a reward is worth for coming one step later."""
    memory: Whole | None = None
    """`q_learning`: the steps that its replay memory holds."""
    batch: Whole | None = None
    """`q_learning`: the steps that are drawn from the memory, and learnt again, after each step."""
    positions: Whole | None = None
    """`planner`: the positions that it may think of in each episode."""
    tournament_games: Whole | None = None
    """`self_play`: how many games each player starts against each other."""
    most_values: Whole | None = None
    """`self_play`: the most positions in the answer's `values`."""
    scoring: Literal["zeroed", "distance", "count"] | None = None
    """`entropic`: how an option is scored by its futures."""
    crash_penalty: Real | None = None
    """`entropic`: what a future that crashes at top speed takes off its option's score."""
    futures: Whole | None = None
    """`entropic`: the random futures for each option."""
    horizon: Whole | None = None
    """`entropic`: the steps in each future."""
    simulations: Whole | None = None
    """`gunner`: the shots that it may simulate in each episode."""

    def given_settings(self) -> dict[str, Any]:
        names = {*AgentSettings.model_fields, "demonstrations"}
        return {name: value for name in sorted(names) if (value := getattr(self, name, None)) is not None}


class AgentFields(AgentSettings):
    agent: str | None = Field(default=None, max_length=100)
    """By default, the first that `/v1/levels/problems` lists for the problem."""
    episodes: Positive | None = None
    """How many times it plays. Each agent has its own default."""
    max_steps: Positive | None = None
    """The length of an episode. The default grows with the level: 300 on a small grid."""


class Examination(AgentFields):
    """How levels are played, where a target names an agent's figure."""

    seed: Seed = 0
    """`evaluate` plays with this seed, and so does breeding. A run's answer has the means over three fresh ones."""
