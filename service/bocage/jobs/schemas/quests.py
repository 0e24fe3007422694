"""`POST /v1/quests`"""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationInfo,
    model_validator,
)

from bocage.core.limits import Limits
from bocage.core.streams import MAX_SEED
from bocage.jobs.schemas.common import (
    GrammarAnswer,
    GrammarRequest,
    Real,
    Schema,
    SeededRequest,
    TagValue,
    Whole,
    invalid,
)
from bocage.language.source import composed
from bocage.language.values import show
from bocage.quests.derive.modes import Mode
from bocage.quests.derive.results import Quest as Quest
from bocage.quests.rules.program import DEFAULT_MAX_STEPS

FORMATS = {"json": "application/json", "jsonl": "application/x-ndjson", "text": "text/plain; charset=utf-8"}

_TAGS = TypeAdapter(dict[str, TagValue])


def _pin(value: Any) -> str | dict[str, Any]:
    if isinstance(value, dict) and value:
        return _TAGS.validate_python(value)
    if isinstance(value, str | int) or (isinstance(value, float) and abs(value) < 1e300):
        return composed(show(value))
    raise invalid("A pin is an alternative's text, or an object with one tag or more.")


Pin = Annotated[str | dict[str, TagValue], PlainValidator(_pin, json_schema_input_type=str | dict[str, TagValue])]


class Thing(Schema):
    """One of the game's own things. Text alone is short for `{"text": ...}`."""

    text: Annotated[str, AfterValidator(composed)]
    """It is never parsed."""
    tags: dict[str, TagValue] = Field(default_factory=dict)
    weight: Real = Field(default=1, ge=0)

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, str) else given


def require_few_things(rules: dict[str, Any], limits: Limits) -> None:
    count = sum(len(things) if isinstance(things, list) else 1 for things in rules.values())
    if count > limits.max_things:
        raise limits.refusal("max_things", f"`rules` has {count:,} things. For more, put them in a grammar.")


def _few_enough(rules: Any, info: ValidationInfo) -> Any:
    """Checked first where the limits are known, because reading each thing takes the front process's time."""
    if isinstance(rules, dict) and isinstance(info.context, Limits):
        require_few_things(rules, info.context)
    return rules


class TextRequest(GrammarRequest):
    """The fields that decide which results a text grammar has."""

    start: str | None = None
    """Another start rule."""
    max_steps: Whole = Field(default=DEFAULT_MAX_STEPS, ge=1)
    """The size budget: rule expansions a result."""
    pin: dict[str, Pin] = Field(default_factory=dict)
    """Every pick of a rule is this text, or has these tags, and the result has at least one."""
    rules: Annotated[dict[str, list[Thing]], BeforeValidator(_few_enough)] = Field(default_factory=dict)
    """The game's own things, in place of a rule's alternatives."""


class QuestsRequest(TextRequest, SeededRequest):
    """Quests, names or any other text, from a text grammar or a Tracery grammar."""

    count: Whole = Field(default=1, ge=1)
    """How many results."""
    offset: Whole = Field(default=0, ge=0, le=MAX_SEED)
    """The number of the first result. Numbers may be passed over, so follow `next_offset`."""
    mode: Mode = "weighted"
    """At the written odds; uniformly; as a shuffle that never repeats; or all in order, the smallest first."""
    exclude: list[Annotated[str, Field(pattern="^[0-9a-f]{16}$")]] = Field(default_factory=list)
    """The `id`s of quests to pass over."""
    unique_ids: bool = False
    """Passes over a quest whose `id` is already in this answer."""
    tree: bool = False
    """Adds each result's derivation."""
    format: Literal["json", "jsonl", "text"] = "json"
    """`jsonl` and `text` give a result a line."""


class QuestsAnswer(GrammarAnswer):
    """`next_offset` is null when `unique` or `ordered` has no more."""

    quests: list[Quest]
    next_offset: int | None
