"""Words the texts of a derivation again, each from its origin."""

from collections.abc import Callable
from typing import Any

from bocage.core.context import Budget
from bocage.core.diagnostics import excerpt
from bocage.core.errors import InvalidField, InvalidGrammar
from bocage.language.values import NO_TAGS, Phrase, phrase, show, tags_of
from bocage.quests.binding.variant import Variant
from bocage.quests.expand.expander import Expander
from bocage.quests.rules.templates import Origin
from bocage.quests.rules.work import CHARACTERS_A_STEP
from bocage.quests.translation.catalogs import Catalog, refusal
from bocage.quests.translation.entries import Entry, Mistranslation
from bocage.quests.translation.messages import VALUES, escaped, tag_context
from bocage.quests.wording import english
from bocage.quests.wording.modifiers import ENGLISH_ONLY, TextTooLong

_SHORT = 1024


class Translator:
    def __init__(self, catalog: Catalog, variant: Variant, budget: Budget) -> None:
        self.catalog = catalog
        self.parameters = variant.parameters
        self._variant, self._budget = variant, budget
        self._given = {rule.index for rule in variant.rules if rule is not variant.program.rules[rule.index]}
        """The rules whose things are the request's, and bring their own words."""
        self._slots: list[Any] = []
        self._values: dict[tuple[str, str], str] = {}
        self._categories: dict[float, str] = {}

    def wording(self, expander: Expander) -> Callable[[Any], str]:
        """Translates what an expander has just made. Inner texts go first, so that no recursion is deep."""
        self._slots = expander.slots
        for text in expander.traced:
            if text.origin.translation is None:
                self._translate(text)
        return self._plain_words

    def _plain_words(self, value: Any) -> str:
        origin = getattr(value, "origin", None)
        return str((origin and origin.translation) or self.words(value))

    # ---- What entries ask for

    def words(self, value: Any) -> str:
        """A value in the locale's language, with the tags that its translation has."""
        if origin := getattr(value, "origin", None):
            return self._translate(value) if origin.translation is None else origin.translation
        return str(value) if type(value) is int else self._value(VALUES, value)

    def kept(self, rule: int, origin: Origin) -> Any:
        slot, own = self._variant.slots.kept[rule], origin.scope and origin.scope.own_slots
        pick = own[slot] if own and slot < len(own) else self._slots[slot]
        if pick is None:
            name = self._variant.rules[rule].name
            raise Mistranslation(
                f"It would have to draw a `{name}`, as this quest has none. A translation never draws."
            )
        return pick

    def tag(self, value: Any, name: str) -> Any:
        """For an expression: the translation's tag, or else the source's as it stands."""
        found = tags_of(self.words(value)).values.get(name, tags_of(value).values.get(name))
        if found is None:
            raise self.lacks(value, name)
        return tuple(found) if isinstance(found, list) else found

    def printed_tag(self, value: Any, name: str) -> str | None:
        words = self.words(value)
        if type(words) is Phrase and (found := words.tags.values.get(name)) is not None:
            if type(found) is str and not self._given:
                return found
            return self._value(tag_context(name), found) if self._is_given(value) else show(found)
        found = tags_of(value).values.get(name)
        return None if found is None else self._value(tag_context(name), found)

    def counted(self, value: Any, number: float) -> str:
        """The form for a number, by the locale's CLDR rule. The text itself is `one`, and `s` will do for `other`."""
        locale = self.catalog.locale
        category = self._categories.get(number) or self._categories.setdefault(number, locale.plural_form(number))
        tags = tags_of(words := self.words(value)).values
        if (found := tags.get(category, tags.get("s") if category == "other" else None)) is not None:
            return show(found)
        if category == "one" or not locale.plural_form.tags:
            return words
        if locale.language == "en":
            return english.plural(words, {})
        raise self.lacks(value, category)

    def lacks(self, value: Any, tag: str) -> Mistranslation:
        why = f"`{tag}` is an English modifier, and " if tag in ENGLISH_ONLY else ""
        return Mistranslation(f"{why}`{excerpt(self.words(value))}` has no tag `{tag}`. Add `{{{tag}: ...}}` to it.")

    # ---- Wording

    def _is_given(self, value: Any) -> bool:
        origin = getattr(value, "origin", None)
        return not origin or (origin.written is not None and origin.written.rule in self._given)

    def _translate(self, text: Phrase) -> str:
        origin: Origin = text.origin
        if origin.written.rule in self._given:
            origin.translation, origin.is_fixed = phrase(text, text.tags), True
        else:
            entry = self.catalog.entries.get(origin.written) or self._entry(origin.written)
            origin.translation = "" if entry.tags is NO_TAGS else phrase("", entry.tags)  # It may read its own tags.
            origin.translation, origin.is_fixed = self._worded(entry, origin), not entry.pieces
        origin.scope = origin.registers = None  # They lead back to it, and cycles keep the collector busy.
        return origin.translation

    def _value(self, context: str, value: Any) -> str:
        """Numbers, and words that the grammar does not have, stand as they are."""
        if (known := self._values.get((context, value)) if type(value) is str else None) is not None:
            return known
        if isinstance(value, list | tuple):
            return ", ".join(self._value(context, item) for item in value)
        if not isinstance(value, str) or (key := (context, escaped(value))) not in self.catalog.values:
            return show(value)
        entry = self._entry(key)
        words = self._worded(entry, Origin(None, ()))
        if not entry.pieces:
            self._values[context, value] = words
        return words

    def _entry(self, key: Any) -> Entry:
        if (entry := self.catalog.entry(key)) is None:
            raise InvalidField.named("translation", self.catalog.missing(self.catalog.message(key)))
        return entry

    def _worded(self, entry: Entry, origin: Origin) -> str:
        try:
            pieces = [piece(origin, self) for piece in entry.pieces]
        except Mistranslation as mistake:
            raise refusal(entry.message, entry.line, str(mistake)) from None
        except InvalidGrammar as mistake:
            raise refusal(entry.message, entry.line, mistake.diagnostics[0]["message"]) from None
        except (RecursionError, TextTooLong):
            raise refusal(entry.message, entry.line, "It nests too deeply, or grows too long.") from None
        if len(entry.parts) == len(pieces) == 1:  # It stands for its one piece, and has that one's tags too.
            only: str = pieces[0]
            return only if entry.tags is NO_TAGS else phrase(only, tags_of(only).over(entry.tags))
        text = _closed_up(entry, pieces) if pieces and min(pieces) < "/" else entry.pattern % tuple(pieces)
        if len(text) > _SHORT:
            self._budget.limits.require("max_text", len(text), f"The length of a translated `{entry.message.context}`")
            self._budget.spend_once(len(text) // CHARACTERS_A_STEP)
        return text if entry.tags is NO_TAGS else phrase(text, entry.tags)


def _closed_up(entry: Entry, pieces: list[str]) -> str:
    """A piece that is empty, or starts with a comma or a full stop, takes no space before it. Such sort before `/`."""
    text, unread = "", iter(pieces)
    for part in entry.parts:
        if isinstance(part, str):
            text += part if text or part is entry.parts[0] else part.removeprefix(" ")
        else:
            piece = next(unread)
            text = (text.removesuffix(" ") if piece[:1] in ",." else text) + piece
    return text
