"""`quests`: from the request to a `QuestSpec`, and from its results to each format."""

from typing import Any, cast

import orjson

from bocage.core.limits import Limits
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.schemas.quests import QuestsAnswer, QuestsRequest, TextRequest
from bocage.language.library import Library
from bocage.quests.binding.overrides import GivenAlternative
from bocage.quests.derive.deriver import Deriver
from bocage.quests.derive.results import quest_of
from bocage.quests.expand.derivation import Scope
from bocage.quests.generate import Page, QuestSpec, generate
from bocage.quests.wording import english


def generate_quests(
    request: QuestsRequest, *, library: Library | None = None, limits: Limits | None = None
) -> QuestsAnswer:
    """The answer that `POST /v1/quests` gives as JSON. Raises a `BocageError` where that would give an error."""
    prepared = prepare(request, library, limits)
    page = generate(_spec(prepared), prepared.context())
    return cast(QuestsAnswer, _answer(prepared, page.results, page))


def respond(prepared: PreparedRequest[QuestsRequest]) -> Encoded:
    format = prepared.request.format
    page = generate(_spec(prepared), prepared.context(), _text if format == "text" else _json)
    if format == "json":
        quests = orjson.Fragment(b"[%b]" % b",".join(page.results))
        return Encoded.of(to_json(_answer(prepared, quests, page)), page.warnings, has_them=True)
    headers = {} if page.next_offset is None else {"X-Next-Offset": str(page.next_offset)}
    return Encoded.of(b"\n".join([*page.results, b""]), page.warnings, headers)


def warm_up() -> None:
    english.warm_up()
    generate_quests(QuestsRequest(grammar="ready -> yes"))


def text_fields(prepared: PreparedRequest[TextRequest]) -> dict[str, Any]:
    """Those of a `TextSpec`."""
    request = prepared.request
    things = {
        name: [GivenAlternative(one.text, one.tags, one.weight) for one in listed]
        for name, listed in request.rules.items()
    }
    own = {"params": request.params, "start": request.start, "max_steps": request.max_steps, "pins": request.pin}
    return own | {"grammar": prepared.grammar, "things": things}


def _spec(prepared: PreparedRequest[QuestsRequest]) -> QuestSpec:
    request = prepared.request
    return QuestSpec(
        **text_fields(prepared),
        with_tree=request.tree,
        count=request.count,
        offset=request.offset,
        mode=request.mode,
        exclude=request.exclude,
        unique_ids=request.unique_ids,
    )


def _answer(prepared: PreparedRequest[QuestsRequest], quests: object, page: Page) -> dict[str, Any]:
    return {"quests": quests, "next_offset": page.next_offset} | prepared.provenance(page.warnings)


def _text(deriver: Deriver, scope: Scope, number: int) -> bytes:
    return scope.text.replace("\n", "\\n").replace("\r", "\\r").encode()


def _json(deriver: Deriver, scope: Scope, number: int) -> bytes:
    return to_json(quest_of(deriver, scope, number))
