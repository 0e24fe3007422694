"""`POST /v1/quests`"""

from typing import Annotated, Any, Literal, NotRequired, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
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
from bocage.quests.campaigns.cast import Cast
from bocage.quests.derive.results import Quest as Quest
from bocage.quests.rules.program import DEFAULT_MAX_STEPS

FORMATS = {
    "json": "application/json",
    "jsonl": "application/x-ndjson",
    "text": "text/plain; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
}

_TEXT = TypeAdapter(Annotated[str, Field(min_length=1)])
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


def _things_or_a_table(given: Any, read_things: ValidatorFunctionWrapHandler) -> Any:
    """A table stays text until a worker reads it."""
    return _TEXT.validate_python(given) if isinstance(given, str) else read_things(given)


Things = Annotated[list[Thing], WrapValidator(_things_or_a_table, json_schema_input_type=list[Thing] | str)]


class GivenWords(Schema):
    """A text, with its tags."""

    text: Annotated[str, AfterValidator(composed)]
    tags: dict[str, TagValue] = Field(default_factory=dict)


class GivenCastMember(GivenWords):
    """A member of the `cast`, as an earlier answer gave it."""

    translations: dict[str, GivenWords] = Field(default_factory=dict)


def _facts(given: list[str]) -> list[str]:
    """In one spelling, so that a stray space does not make another fact."""
    facts = [" ".join(fact.split()) for fact in map(composed, given)]
    if not all(facts):
        raise invalid("A fact is one word or more.", str(facts.index("")))
    return facts


Facts = Annotated[list[Annotated[str, Field(max_length=1000)]], AfterValidator(_facts)]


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
    rules: Annotated[dict[str, Things], BeforeValidator(_few_enough)] = Field(default_factory=dict)
    """The game's own things, in place of a rule's alternatives: a list, or the text of a CSV table."""


class QuestGrammarRequest(TextRequest):
    """And those that only quests have a use for."""

    facts: Facts | None = None
    """What is true of the player's game, such as `met ann`."""
    locale: Annotated[str, Field(pattern="^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,2}$")] | None = None
    """The language to word the results in, such as `de` or `pt-BR`."""
    translation: Annotated[str, Field(min_length=1)] | None = None
    """A gettext file's text, in place of the library's for that locale."""


class QuestsRequest(QuestGrammarRequest, SeededRequest):
    """Quests, names or any other text, from a text grammar or a Tracery grammar."""

    count: Whole = Field(default=1, ge=1)
    """How many results."""
    offset: Whole = Field(default=0, ge=0, le=MAX_SEED)
    """The number of the first result. Numbers may be passed over, so follow `next_offset`."""
    mode: Literal["weighted", "uniform", "unique", "ordered", "campaign"] = "weighted"
    """At the written odds; uniformly; as a shuffle that never repeats; all in order of size; or as one story."""
    exclude: list[Annotated[str, Field(pattern="^[0-9a-f]{16}$")]] = Field(default_factory=list)
    """The `id`s of quests to pass over."""
    unique_ids: bool = False
    """Passes over a quest whose `id` is already in this answer."""
    redraw: dict[str, Annotated[Whole, Field(ge=0, le=1000)]] = Field(default_factory=dict)
    """The same quest with another pick of a rule: 1 for the first other, 2 for the next."""
    cast: dict[str, list[GivenCastMember]] = Field(default_factory=dict)
    """For a campaign, the `cast` of an earlier answer."""
    goal: Facts = Field(default_factory=list)
    """For a campaign, the facts that it must end with, in at most `count` quests."""
    tree: bool = False
    """Adds each result's derivation."""
    format: Literal["json", "jsonl", "text", "csv"] = "json"
    """`jsonl` and `text` give a result a line, and `csv` a row."""

    @model_validator(mode="after")
    def _fields_suit_the_mode(self) -> Self:
        if self.mode == "campaign" and self.redraw:
            raise invalid("A campaign's later quests rest on each pick. Redraw one quest, with its `facts`.", "redraw")
        if self.mode != "campaign" and (self.goal or self.cast):
            raise invalid("It is for a campaign. Set `mode` to `campaign`.", "goal" if self.goal else "cast")
        return self


class QuestsAnswer(GrammarAnswer):
    """`next_offset` is null when `unique` or `ordered` has no more, or a campaign has ended.

    A campaign has the `facts` and the `cast` that it leaves.
    """

    quests: list[Quest]
    next_offset: int | None
    facts: NotRequired[list[str]]
    cast: NotRequired[Cast]
