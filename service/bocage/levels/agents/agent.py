"""What an agent is: a way to play an arena, and the figures that it reports."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, TypeVar

from bocage.core.limits import Limits
from bocage.levels.arenas.arena import Arena, PlayResult
from bocage.levels.problem import Options

ArenaType = TypeVar("ArenaType", bound=Arena)
SettingsType = TypeVar("SettingsType", bound=Options)


class Agent(ABC, Generic[ArenaType, SettingsType]):
    """The class describes a player, and an instance has one request's settings."""

    name: ClassVar[str]
    description: ClassVar[str]
    plays: ClassVar[type[Arena]]
    settings_model: type[SettingsType]
    """The fields of a request that it takes, with their defaults."""
    learns: ClassVar[bool] = False
    """A learner is judged by the last tenth of its episodes."""
    fallback: ClassVar[str] = ""
    """The agent for the levels that are beyond this one."""
    figures: ClassVar[Mapping[str, str]] = {}
    """What each means. Every agent has `success_rate` and `mean_steps` besides."""
    warm_up_settings: ClassVar[tuple[Mapping[str, Any], ...]] = ({},)
    """Cheap settings that between them run all of its kernels. A worker plays one episode of each as it starts."""

    def __init__(self, settings: SettingsType, limits: Limits) -> None:
        self.settings, self.limits = settings, limits

    @abstractmethod
    def usual_episodes(self, arena: ArenaType) -> int: ...

    @abstractmethod
    def cost(self, arena: ArenaType, episodes: int) -> int:
        """About how much work `play` usually is, in the units of a problem's `cost`."""

    @abstractmethod
    def play(self, arena: ArenaType, key: int, episodes: int) -> PlayResult:
        """`key` is 64 random bits."""
