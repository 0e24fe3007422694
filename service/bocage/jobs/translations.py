"""The gettext file that a translator works in."""

from dataclasses import replace

from bocage.core.errors import InvalidField
from bocage.core.limits import Limits
from bocage.jobs.preparing import PreparedRequest, prepare
from bocage.jobs.quests import text_fields
from bocage.jobs.schemas.quests import QuestGrammarRequest
from bocage.language.library import Library
from bocage.quests.loading import TextSpec
from bocage.quests.localisation import translation_file
from bocage.quests.translation.catalogs import Translation


def export_translation(
    request: QuestGrammarRequest, *, library: Library | None = None, limits: Limits | None = None
) -> bytes:
    """A gettext file for the request's `locale`. It keeps what is in `translation`, or else in the library's file."""
    return updated_file(prepare(request, library, limits), request.library or "grammar")


def updated_file(prepared: PreparedRequest[QuestGrammarRequest], name: str) -> bytes:
    request = prepared.request
    if not (request.locale or request.translation):
        raise InvalidField.named("locale", "Name the language to translate into, such as `de`.")
    earlier = Translation(request.translation or prepared.translation or "", request.locale)
    context = replace(prepared, seed=0).context()  # So that the examples stay the same from run to run.
    return translation_file(TextSpec(**text_fields(prepared)), earlier, name, context)
