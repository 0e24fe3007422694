"""`quests`: from the request to a `QuestSpec` or a `CampaignSpec`, and from the results to each format."""

import csv
from collections.abc import Sequence
from io import BytesIO, StringIO
from typing import Any, cast

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.jobs.preparing import Encoded, PreparedRequest, prepare, to_json
from bocage.jobs.schemas.quests import (
    QuestGrammarRequest,
    QuestsAnswer,
    QuestsRequest,
    TextRequest,
    Thing,
    require_few_things,
)
from bocage.language.cells import as_text
from bocage.language.library import Library
from bocage.language.tables import BadTable, read_table
from bocage.quests.binding.overrides import GivenAlternative
from bocage.quests.campaigns.generate import CampaignSpec, generate_campaign
from bocage.quests.derive.results import Quest, line_of
from bocage.quests.generate import Page, QuestSpec, generate, load_kernel, write
from bocage.quests.translation.catalogs import Translation, locale_of
from bocage.quests.wording import english

_OPENING = b'{"quests":['


def generate_quests(
    request: QuestsRequest, *, library: Library | None = None, limits: Limits | None = None
) -> QuestsAnswer:
    """The answer that `POST /v1/quests` gives as JSON. Raises a `BocageError` where that would give an error."""
    prepared = prepare(request, library, limits)
    return cast(QuestsAnswer, _answer(prepared, *_page(prepared)))


def export_quests(request: QuestsRequest, *, library: Library | None = None, limits: Limits | None = None) -> bytes:
    """The quests as a file in the request's `format`."""
    return respond(prepare(request, library, limits)).body


def respond(prepared: PreparedRequest[QuestsRequest]) -> Encoded:
    format, file = prepared.request.format, BytesIO()
    if format == "csv":
        page, _ = _page(prepared)
        file.write(_table(page.results))
    elif format == "json":
        file.write(_OPENING)
        page, state = _write(prepared, file, b",")
        file.seek(max(file.tell() - len(b","), len(_OPENING)))
        file.write(to_json(_answer(prepared, page._replace(results=[]), state)).removeprefix(_OPENING))
        return Encoded.of(file.getvalue(), page.warnings, has_them=True)
    else:
        page, _ = _write(prepared, file, b"\n")
    headers = {} if page.next_offset is None else {"X-Next-Offset": str(page.next_offset)}
    return Encoded.of(file.getvalue(), page.warnings, headers)


def warm_up() -> None:
    english.warm_up()
    generate_quests(QuestsRequest(grammar="ready -> yes"))


def warm_up_batches() -> None:
    load_kernel()


def text_fields(prepared: PreparedRequest[TextRequest]) -> dict[str, Any]:
    """Those of a `TextSpec`."""
    request = prepared.request
    things = {name: _things(name, given, prepared.grammar.text) for name, given in request.rules.items()}
    require_few_things(things, prepared.limits)
    return {
        "grammar": prepared.grammar,
        "params": request.params,
        "start": request.start,
        "max_steps": request.max_steps,
        "pins": request.pin,
        "things": things,
    }


def quest_fields(prepared: PreparedRequest[QuestGrammarRequest]) -> dict[str, Any]:
    """Those of a `TextSpec`, with the facts and the translation."""
    facts = None if prepared.request.facts is None else frozenset(prepared.request.facts)
    return text_fields(prepared) | {"facts": facts, "translation": _translation(prepared)}


def _things(rule: str, given: list[Thing] | str, grammar: str) -> list[GivenAlternative]:
    if not isinstance(given, str):
        return [GivenAlternative(one.text, one.tags, one.weight) for one in given]
    try:
        return [GivenAlternative(text, tags, weight, row) for row, text, tags, weight in read_table(given, grammar)]
    except BadTable as mistake:
        raise InvalidField.named(f"rules.{rule}", str(mistake)) from None


def _translation(prepared: PreparedRequest[QuestGrammarRequest]) -> Translation | None:
    """English needs none."""
    locale, own = prepared.request.locale, prepared.request.translation
    if text := own or (locale and prepared.translation):
        return Translation(text, locale)
    if locale and locale_of(locale).language != "en":
        hint = f"Put `NAME.{locale}.po` beside it in the library, or send the file as `translation`."
        raise InvalidField.named("locale", f"This grammar has no `{locale}` translation. {hint}")
    return None


def _spec(prepared: PreparedRequest[QuestsRequest]) -> QuestSpec | CampaignSpec:
    request = prepared.request
    prepared.limits.require("max_count", request.count, "`count`")
    fields = quest_fields(prepared)
    fields.update(with_tree=request.tree, count=request.count, offset=request.offset, exclude=request.exclude)
    if request.mode == "campaign":
        return CampaignSpec(**fields, cast=request.model_dump(include={"cast"})["cast"], goal=request.goal)
    return QuestSpec(**fields, mode=request.mode, unique_ids=request.unique_ids, redraw=request.redraw)


def _page(prepared: PreparedRequest[QuestsRequest]) -> tuple[Page, dict[str, Any]]:
    """The quests and, for a campaign, the state that they leave."""
    spec = _spec(prepared)
    if not isinstance(spec, CampaignSpec):
        return generate(spec, prepared.context()), {}
    made = generate_campaign(spec, prepared.context())
    return Page(made.quests, made.next_offset, made.warnings), {"facts": made.facts, "cast": made.cast}


def _write(prepared: PreparedRequest[QuestsRequest], file: BytesIO, ending: bytes) -> tuple[Page, dict[str, Any]]:
    """Like `_page`, but each result goes straight to the file, so that a large answer is in memory only once."""
    request, as_json = prepared.request, prepared.request.format != "text"

    def keep(results: list[bytes]) -> None:
        file.write(ending.join([*results, b""]))

    if request.mode == "campaign":  # Its quests are whole only once all of them are known.
        page, state = _page(prepared)
        keep([to_json(quest) if as_json else line_of(quest["text"]) for quest in page.results])
        return page, state
    return write(cast(QuestSpec, _spec(prepared)), prepared.context(), keep, as_json=as_json), {}


def _answer(prepared: PreparedRequest[QuestsRequest], page: Page, state: dict[str, Any]) -> dict[str, Any]:
    return {"quests": page.results, "next_offset": page.next_offset} | state | prepared.provenance(page.warnings)


def _table(quests: Sequence[Quest]) -> bytes:
    """For a writer to review. Excel reads UTF-8 only after a byte order mark."""
    rows = [
        {"id": quest["id"], "text": quest["text"]}
        | {f"fields.{name}": text for name, text in quest["fields"].items()}
        | {f"picks.{rule}": "; ".join(pick["text"] for pick in picks) for rule, picks in quest["picks"].items()}
        | {f"facts.{name}": "; ".join(cast(list[str], facts)) for name, facts in quest.get("facts", {}).items()}
        | ({"after": "; ".join(quest["after"])} if "after" in quest else {})
        for quest in quests
    ]
    groups = ["id", "text", "fields", "picks", "facts", "after"]
    names = dict.fromkeys(["id", "text", *(name for row in rows for name in row)])
    columns = sorted(names, key=lambda name: groups.index(name.partition(".")[0]))
    writer = csv.writer(written := StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerows([columns, *([as_text(row.get(name, "")) for name in columns] for row in rows)])
    return written.getvalue().encode("utf-8-sig")
