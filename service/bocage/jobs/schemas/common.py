"""The fields that every request has, and the words for what is wrong with one."""

from collections.abc import Mapping
from math import isfinite
from typing import Annotated, Any, Self, TypeVar

import orjson
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetCoreSchemaHandler,
    PlainValidator,
    ValidationError,
    model_validator,
)
from pydantic_core import CoreSchema, ErrorDetails, PydanticCustomError
from typing_extensions import TypedDict

from bocage.core.diagnostics import Diagnostic, did_you_mean, excerpt, listing
from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.core.streams import MAX_SEED
from bocage.language import syntax

Model = TypeVar("Model", bound=BaseModel)

_MOST_ERRORS = 20
_WANTED = {
    "greater_than": "be greater than {gt:.16g}",
    "greater_than_equal": "be greater than or equal to {ge:.16g}",
    "less_than": "be less than {lt:.16g}",
    "less_than_equal": "be less than or equal to {le:.16g}",
    "finite_number": "be a finite number",
    "literal_error": "be {expected}",
    "too_short": "have {min_length} or more items, not {actual_length}",
    "too_long": "have at most {max_length} items",
    "string_too_short": "have {min_length} or more characters",
    "string_too_long": "have at most {max_length} characters",
    "string_pattern_mismatch": "match pattern '{pattern}'",
    "missing": "be given",
    "int": "be a valid integer",
    "float": "be a valid number",
    "bool": "be a valid boolean",
    "string": "be a valid string",
    "list": "be a valid list",
    "dict": "be an object",
    "model": "be an object",
}
"""By the type of pydantic's error, or by its first word."""


def invalid(message: str, field: str = "") -> PydanticCustomError:
    """For a validator to raise. `field` is the place within the value."""
    return PydanticCustomError("invalid", "{message}", {"message": message, "field": field})


def shaped_like(*parts: str) -> BeforeValidator:
    """For a list of so many numbers, each with its own meaning."""

    def check(value: Any) -> Any:
        if isinstance(value, str | int | float) or (isinstance(value, list | tuple) and len(value) != len(parts)):
            written = f"`[{', '.join(parts)}]`, or `{','.join(parts)}` in a query string"
            raise invalid(f"It must be {len(parts)} numbers: {written}.")
        return value

    return BeforeValidator(check)


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise invalid("It must be a number.")
    return value


def _text(value: str) -> str:
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise invalid(f"It is not valid Unicode, at character {error.start + 1:,}.") from None
    return value


def _scalar(value: Any) -> syntax.Scalar:
    if isinstance(value, str):
        return _text(value)
    if (isinstance(value, int) and abs(value) < 2**63) or (isinstance(value, float) and isfinite(value)):
        return value
    raise invalid("It must be text, a finite number, true or false.")


def _tag_value(value: Any) -> syntax.TagValue:
    return [*map(_scalar, value)] if isinstance(value, list | tuple) else _scalar(value)


def _grammar(value: Any) -> str | None:
    if value is None:
        return None
    if isinstance(value, str):
        return _text(value)
    if not isinstance(value, dict):
        raise invalid("It must be a grammar's text, or a Tracery grammar as an object.")
    try:
        return orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
    except orjson.JSONEncodeError:
        raise invalid("It is nested too deeply, or holds something that is not JSON.") from None


Whole = Annotated[int, BeforeValidator(_not_a_truth_value)]
Real = Annotated[float, BeforeValidator(_not_a_truth_value)]
Scalar = Annotated[syntax.Scalar, PlainValidator(_scalar, json_schema_input_type=str | float | bool)]
TagValue = Annotated[
    syntax.TagValue, PlainValidator(_tag_value, json_schema_input_type=str | float | bool | list[str | float | bool])
]
GrammarText = Annotated[
    str | dict[str, Any] | None, PlainValidator(_grammar, json_schema_input_type=str | dict[str, Any] | None)
]


def _stop_at_the_first_bad_item(schema: Any) -> None:
    """Describing each of a million bad items would take seconds, and nobody would read it."""
    if isinstance(schema, dict) and schema.get("type") in ("list", "dict"):
        schema["fail_fast"] = True
    for child in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        _stop_at_the_first_bad_item(child)


class Schema(BaseModel):
    """Refuses unknown fields, `NaN` and infinities. A field's docstring is its description."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, frozen=True)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: type[BaseModel], handler: GetCoreSchemaHandler, /) -> CoreSchema:
        schema = handler(source)
        _stop_at_the_first_bad_item(schema)
        return schema

    @model_validator(mode="before")
    @classmethod
    def _name_the_nearest_field(cls, given: Any) -> Any:
        """Also takes `null` for a field that is left out, since typed clients send it so."""
        fields = cls.__pydantic_fields__
        if isinstance(given, str | int | float | list):
            message = f"It must be an object, whose fields are {listing(fields, most=30)}."
            raise PydanticCustomError("not_an_object", message, {"member": next(iter(fields), "")})
        if not isinstance(given, dict):
            return given
        for name in given:
            if name not in fields:
                hint = did_you_mean(str(name), fields, f"The fields are {listing(fields, most=30)}.")
                if "params" in fields and str(name).isidentifier():
                    hint += f" For a grammar's parameter, write `params.{excerpt(name)}`."
                raise invalid(f"There is no such field. {hint}", excerpt(str(name)))
        return {name: value for name, value in given.items() if value is not None} if None in given.values() else given


class Request(Schema):
    limits: dict[str, Annotated[Whole, Field(ge=1)]] = Field(default_factory=dict)
    """Lower limits for this request, by their names in `/v1/limits`."""

    def other_grammars(self) -> Mapping[str, "GrammarRequest"]:
        """Those that the job needs besides its own, by what they are for."""
        return {}


class SeededRequest(Request):
    seed: Annotated[int, Field(ge=0, le=MAX_SEED), BeforeValidator(_not_a_truth_value)] | None = None
    """When it is absent, one is drawn and returned."""
    key: str = Field(default="", max_length=4096)
    """Any text, mixed into the seed: a player, a chunk, a day."""


class GrammarRequest(Request):
    grammar: GrammarText = None
    """The grammar's text, or a Tracery grammar as an object."""
    library: str | None = None
    """The name of a library grammar, in place of `grammar`."""
    params: dict[str, Scalar] = Field(default_factory=dict)
    """Values for the grammar's `let` parameters."""
    grammar_sha256: str | None = Field(default=None, pattern="^[0-9a-fA-F]{64}$")
    """The hash that an earlier answer gave. If the grammar has changed since, the answer is 409."""

    @model_validator(mode="after")
    def _one_grammar_at_most(self) -> Self:
        if self.grammar is not None and self.library is not None:
            raise invalid("Give `grammar` or `library`, and not both.", "library")
        return self


class Answer(TypedDict):
    seed: int
    engine: str
    warnings: list[Diagnostic]


class GrammarAnswer(Answer):
    grammar_sha256: str


def validated(model: type[Model], fields: Mapping[str, Any], limits: Limits | None = None) -> Model:
    """A request from plain data. The error never echoes the input, which may not be fit to encode."""
    try:
        return model.model_validate(fields, context=limits)
    except ValidationError as refusal:
        errors = [_explained(error) for error in refusal.errors(include_url=False, include_input=False)[:_MOST_ERRORS]]
    raise InvalidField(" ".join(f"`{error['field']}`: {error['message']}" for error in errors[:3]), errors=errors)


def _explained(error: ErrorDetails) -> dict[str, str]:
    context = error.get("ctx", {})
    field = ".".join(filter(None, [*(excerpt(str(part)) for part in error["loc"]), context.get("field")]))
    wanted = _WANTED.get(error["type"]) or _WANTED.get(error["type"].partition("_")[0])
    message = f"It must {wanted.format_map(context)}" if wanted else str(context.get("error", error["msg"]))
    message = message if message.endswith((".", "?")) else f"{message}."
    if error["type"] in ("not_an_object", "dict_type") and len(error["loc"]) == 1:
        message += f" In a query string, write `{field}.{context.get('member', 'NAME')}=VALUE`."
    return {"field": field, "message": message}
