"""A gettext file, read by Babel, and compiled for one grammar."""

from functools import cached_property
from io import StringIO
from typing import TYPE_CHECKING, NamedTuple

from bocage.core.cache import CACHE
from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField
from bocage.language.files import GrammarFiles
from bocage.language.source import normalise
from bocage.quests.rules.program import Program
from bocage.quests.translation.entries import Entry, EntryCompiler, Mistranslation
from bocage.quests.translation.messages import (
    Message,
    Written,
    message_of,
    rules_to_translate,
    value_messages,
    written_in,
)

if TYPE_CHECKING:
    import babel.messages

_BYTES_A_BYTE = 30


class Translation(NamedTuple):
    text: str
    locale: str | None = None
    """Unless it is the one that the file names."""


def locale_of(name: str) -> "babel.Locale":
    import babel  # A request in the grammar's own language does not wait for it.

    try:
        return babel.Locale.parse(name.replace("-", "_"))
    except (ValueError, babel.UnknownLocaleError):
        message = f"`{excerpt(name)}` is no known locale. Write it as in `de` or `pt-BR`."
        raise InvalidField.named("locale", message) from None


def read_po(text: str) -> "babel.messages.Catalog":
    from babel.messages import pofile

    try:
        return pofile.read_po(StringIO(normalise(text)), abort_invalid=True)
    except pofile.PoFileError as mistake:
        where = f"Line {mistake.lineno + 1} is not gettext: `{excerpt(str(mistake.line))}`."
        raise InvalidField.named("translation", where) from None
    except (ValueError, LookupError) as mistake:
        raise InvalidField.named("translation", f"It cannot be read as gettext: {excerpt(str(mistake))}") from None


def language_of(translation: Translation, file: "babel.messages.Catalog") -> "babel.Locale":
    if not (name := translation.locale or file.locale_identifier):
        raise InvalidField.named("locale", "The translation's header names no `Language`, so give it here.")
    locale = locale_of(name)
    if file.locale and file.locale.language != locale.language:
        raise InvalidField.named("locale", f"It is `{locale}`, and the translation's `Language` is `{file.locale}`.")
    return locale


class Catalog:
    """An entry that is empty or marked `fuzzy` counts as missing, as it does for gettext."""

    def __init__(self, translation: Translation, program: Program) -> None:
        file = read_po(translation.text)
        self.locale = language_of(translation, file)
        self.program = program
        self.values = value_messages(program)
        self._file = {(one.context or "", one.id): one for one in file if one.id and isinstance(one.id, str)}
        self.entries: dict[Written | tuple[str, str], Entry | None] = {}

    @cached_property
    def messages(self) -> dict[Written | tuple[str, str], Message]:
        written = (one for rule in rules_to_translate(self.program) for one in written_in(rule))
        return {key: self.message(key) for key in (*written, *self.values)}

    @cached_property
    def mistakes(self) -> list[tuple[Message, InvalidField]]:
        """Those that show without a quest. They stop every request, so that none waits for a rare draw."""
        found = []
        for key, message in self.messages.items():
            try:
                self.entry(key)
            except InvalidField as mistake:
                found.append((message, mistake))
        return found

    def entry(self, key: Written | tuple[str, str]) -> Entry | None:
        if key not in self.entries:
            self.entries[key] = self._compile(self.message(key))
        return self.entries[key]

    def message(self, key: Written | tuple[str, str]) -> Message:
        return self.values[key] if isinstance(key, tuple) else message_of(key, self.program)

    def missing(self, message: Message) -> str:
        found = self._file.get(message.key)
        state = "is marked as needing work (`fuzzy`)" if found and found.fuzzy and found.string else "is missing"
        line = f"Line {found.lineno}: " if found else ""
        return f"{line}The `{self.locale}` for `{excerpt(message.source, 200)}`, of `{message.context}`, {state}."

    def _compile(self, message: Message) -> Entry | None:
        found = self._file.get(message.key)
        is_done = found and found.string and not found.fuzzy
        if not is_done and message.has_words:
            return None
        text, line = (str(found.string), found.lineno or 0) if found and is_done else (message.source, 0)
        try:
            return EntryCompiler(message, self.program, is_english=self.locale.language == "en").compile(text, line)
        except Mistranslation as mistake:
            raise refusal(message, line, str(mistake)) from None


def refusal(message: Message, line: int, problem: str) -> InvalidField:
    return InvalidField.named(
        "translation", f"Line {line}, for `{excerpt(message.source)}` of `{message.context}`: {problem}"
    )


def catalog_of(translation: Translation, program: Program, files: GrammarFiles) -> Catalog:
    key = ("catalog", files.sha256, translation)
    catalog: Catalog | None = CACHE.get(key)
    if catalog is None or catalog.program is not program:
        catalog = Catalog(translation, program)
        CACHE.put(key, catalog, (len(translation.text) + files.size) * _BYTES_A_BYTE)
    return catalog
