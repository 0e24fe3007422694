"""`quests`: from the request to a `QuestSpec`, and from its results to each format."""

from typing import Any, cast

import orjson

from bocage.core.limits import Limits
from bocage.jobs.library import Library
from bocage.jobs.orders import Encoded, Order, prepare, to_json
from bocage.jobs.schemas.quests import QuestsAnswer, QuestsRequest, TextRequest
from bocage.quests import english
from bocage.quests.derivation import Scope
from bocage.quests.deriver import Deriver
from bocage.quests.generate import Page, QuestSpec, generate
from bocage.quests.overrides import Thing
from bocage.quests.results import quest_of


def generate_quests(
    request: QuestsRequest, *, library: Library | None = None, limits: Limits | None = None
) -> QuestsAnswer:
    """The answer that `POST /v1/quests` gives as JSON. Raises a `BocageError` where that would give an error."""
    order = prepare(request, library, limits)
    page = generate(_spec(order), order.context())
    return cast(QuestsAnswer, _answer(order, page.results, page))


def respond(order: Order[QuestsRequest]) -> Encoded:
    format = order.request.format
    page = generate(_spec(order), order.context(), _text if format == "text" else _json)
    if format == "json":
        quests = orjson.Fragment(b"[%b]" % b",".join(page.results))
        return Encoded.of(to_json(_answer(order, quests, page)), page.warnings, has_them=True)
    headers = {} if page.next_offset is None else {"X-Next-Offset": str(page.next_offset)}
    return Encoded.of(b"\n".join([*page.results, b""]), page.warnings, headers)


def warm_up() -> None:
    english.warm_up()
    generate_quests(QuestsRequest(grammar="ready -> yes"))


def text_fields(order: Order[TextRequest]) -> dict[str, Any]:
    """Those of a `TextSpec`."""
    request = order.request
    things = {name: [Thing(one.text, one.tags, one.weight) for one in listed] for name, listed in request.rules.items()}
    own = {"params": request.params, "start": request.start, "max_steps": request.max_steps, "pins": request.pin}
    return own | {"grammar": order.grammar, "things": things}


def _spec(order: Order[QuestsRequest]) -> QuestSpec:
    request = order.request
    return QuestSpec(
        **text_fields(order),
        with_tree=request.tree,
        count=request.count,
        offset=request.offset,
        mode=request.mode,
        exclude=request.exclude,
        unique_ids=request.unique_ids,
    )


def _answer(order: Order[QuestsRequest], quests: object, page: Page) -> dict[str, Any]:
    return {"quests": quests, "next_offset": page.next_offset} | order.provenance(page.warnings)


def _text(deriver: Deriver, scope: Scope, number: int) -> bytes:
    return scope.text.replace("\n", "\\n").replace("\r", "\\r").encode()


def _json(deriver: Deriver, scope: Scope, number: int) -> bytes:
    return to_json(quest_of(deriver, scope, number))
