"""`POST /v1/grammars/check`"""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from bocage.core.diagnostics import Diagnostic
from bocage.dungeons.metrics import MissionAnalysis
from bocage.growth.check.analysis import GrowthAnalysis
from bocage.jobs.schemas.quests import QuestGrammarRequest
from bocage.jobs.schemas.trees import Iterations
from bocage.language.parameters import ParameterInfo
from bocage.language.syntax import Kind
from bocage.quests.analysis import TextAnalysis

FORMATS = {"json": "application/json"}


class CheckRequest(QuestGrammarRequest):
    """A grammar to check. The analysis is of the grammar under these parameters, pins and rules."""

    iterations: Iterations | None = None
    """For a growth grammar, how many generations, in place of its own."""
    source: bool = False
    """Adds the grammar's text as it was read, whatever its encoding and line ends were."""


class CheckAnswer(TypedDict):
    """`analysis` is null when the grammar is not valid. `warnings` repeats the warnings among the diagnostics."""

    valid: bool
    kind: Kind
    kind_guessed: bool
    notation: Literal["letters", "words", "tracery"] | None
    diagnostics: list[Diagnostic]
    warnings: list[Diagnostic]
    params: list[ParameterInfo]
    analysis: TextAnalysis | GrowthAnalysis | None
    engine: str
    grammar_sha256: str
    source: NotRequired[str]
    missions: NotRequired[MissionAnalysis]
