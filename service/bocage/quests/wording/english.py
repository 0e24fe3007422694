"""Articles, plurals and past tenses.

inflect knows the rules for articles and plurals, and lemminflect's word list knows the verbs. Both are pinned, and
both load on first use.
"""

import gzip
import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_BEFORE_PREPOSITION = re.compile(
    r"(?<=\w)[ -](?:of|in|at|from|with|for|on|to|de)[ -]|(?<=\w)(?: \(|[ -]errant\b)", re.IGNORECASE
)
_OPENING_MARKS = re.compile(r"""^(?:[ #"'“‘„«‹¿¡*.…–—-]|(?<!\()\((?!\())*""")
_IRISH_NAME = re.compile(r"^O['’](?!clock|er\b)\w")
_SAID_WITH_A_VOWEL = re.compile(r"8|(?:11|18)(?:\d{3})*(?!\d)")
_DOUBLES_ITS_END = re.compile(r"(?:[^aeiou]*|.*qu)[aeiou][bdgklmnprtvz]")
_ENDS_IN_A_HARD_CH = re.compile(r"(?:[dinortx]arch|igarch|epoch|loch|stomach|eunuch|tech|mech|tych)$(?<!starch)")
_LIGATURES = str.maketrans({"Æ": "Ae", "æ": "ae", "Œ": "Oe", "œ": "oe", "Ø": "O", "ø": "o"})
_LONGEST_WORD = 40

# Where the libraries are wrong, or take the rarer sense.
_PLURALS = {"thief": "thieves", "hoof": "hooves", "scarf": "scarves", "elk": "elk", "cactus": "cacti"}
_PLURALS |= {"cyclops": "cyclopes", "magus": "magi", "undead": "undead", "swine": "swine", "bison": "bison"}
_PLURALS |= {"mine": "mines", "passerby": "passersby", "standby": "standbys", "no": "noes"}
_PLURALS |= {name: f"{name}s" for name in ("brahman", "german", "norman", "roman", "pullman", "walkman", "turkoman")}
_UNCOUNTED = ("baggage", "cutlery", "equipment", "jewelry", "livestock", "luggage", "machinery")
_PAST_TENSES = {"lie": "lay", "wind": "wound", "weave": "wove", "quit": "quit"}


class _WordList(NamedTuple):
    past_tenses: dict[str, str]
    plural_only: frozenset[str]
    o_takes_es: frozenset[str]


def with_article(text: str, own: Mapping[str, str]) -> str:
    first = _WORD.search(text, 0, 200)
    if not first:
        return f"a {text}" if text else text
    return f"{own.get(text.lower()) or own.get(first[0].lower()) or _article(first[0])} {text}"


def plural(text: str, own: Mapping[str, str]) -> str:
    """The head of a phrase is its last word, or the last before a preposition: grey wolves, crusts of bread."""
    if text.lower() in own:
        return _cased_like(text, own[text.lower()])
    preposition = _BEFORE_PREPOSITION.search(text)
    end = preposition.start() if preposition else len(text)
    words = list(_WORD.finditer(text, max(0, end - 200), end))
    return _changed(text, words[-1], own, _plural) if words else text


def plural_first(text: str, own: Mapping[str, str]) -> str:
    first = _WORD.search(text)
    return _changed(text, first, own, _plural) if first else text


def past(text: str, own: Mapping[str, str]) -> str:
    """The verb of a phrase is its first word, if that is a verb, and else its last: gave up, quietly played."""
    if text.lower() in own:
        return _cased_like(text, own[text.lower()])
    words = list(re.finditer(r"[^\W_]+(?:-[^\W_]+)*", text[:200]))
    if not words:
        return text
    first = words[0][0].lower()
    verb = words[0] if first in own or first in _word_list().past_tenses else words[-1]
    return _changed(text, verb, own, _past)


def capitalize(text: str) -> str:
    """The first letter, after any quote or mark that opens the text. Markup, such as `<b>`, keeps its case."""
    at = 0 if text[:1].isalnum() else len(_OPENING_MARKS.findall(text[:20])[0])
    return text[:at] + text[at : at + 1].title() + text[at + 1 :]


def capitalize_all(text: str) -> str:
    return _WORD.sub(lambda word: _IRISH_NAME.sub(lambda o: o[0].upper(), capitalize(word[0])), text)


def warm_up() -> None:
    _inflect()
    _word_list()


def _changed(text: str, word: re.Match[str], own: Mapping[str, str], change: Callable[[str], str]) -> str:
    lower = word[0].lower()
    changed = own.get(lower) or (change(lower) if len(lower) <= _LONGEST_WORD else lower)
    return text[: word.start()] + _cased_like(word[0], changed) + text[word.end() :]


def _cased_like(model: str, changed: str) -> str:
    """Keeps the capitals of the part that did not change. A short word in capitals is an initialism: NPCs."""
    if model.isupper() and len(model) > 3:
        return changed.upper()
    shared = next((i for i, (a, b) in enumerate(zip(model.lower(), changed, strict=False)) if a != b), None)
    shared = min(len(model), len(changed)) if shared is None else shared
    recased = model[:shared] + changed[shared:]
    return capitalize(recased) if model[0].isupper() else recased


def _article(word: str) -> str:
    if word[0].isdecimal():
        return "an" if _SAID_WITH_A_VOWEL.match(word) else "a"
    unaccented = (
        unicodedata.normalize("NFD", word[:_LONGEST_WORD].translate(_LIGATURES)).encode("ascii", "ignore").decode()
    )
    if not unaccented[:1].isalpha():
        return "a"
    spoken = unaccented.lower() if len(unaccented) > 4 else unaccented  # Only a short word is read letter by letter.
    return str(_inflect().a(spoken)).partition(" ")[0]


def _plural(word: str) -> str:
    if word in _PLURALS:
        return _PLURALS[word]
    if word in _word_list().plural_only or word.endswith(_UNCOUNTED):
        return word
    if word[-1].isdecimal() or len(word) == 1 or _ENDS_IN_A_HARD_CH.search(word):
        return word + "s"
    changed = re.sub("(?<=[lnt])zzes$", "zes", str(_inflect().plural_noun(word)))
    if changed == word + "es" and word.endswith("o") and not (word.endswith("hero") or word in _word_list().o_takes_es):
        return word + "s"
    return word + "es" if word.endswith("s") and changed == word + "s" else changed


def _past(verb: str) -> str:
    if "-" in verb:
        prefix, _, last = verb.rpartition("-")
        return f"{prefix}-{_past(last)}"
    if known := _PAST_TENSES.get(verb) or _word_list().past_tenses.get(verb):
        return known
    if verb.endswith("e"):
        return verb + "d"
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ied"
    return verb + verb[-1] * bool(_DOUBLES_ITS_END.fullmatch(verb)) + "ed"


@cache
def _inflect() -> Any:
    import inflect

    return inflect.engine()


@cache
def _word_list() -> _WordList:
    """Read without importing lemminflect, which would bring in numpy and a network that guesses at unknown words."""
    package = find_spec("lemminflect")
    assert package and package.origin
    table = gzip.decompress((Path(package.origin).parent / "resources" / "infl_lu.csv.gz").read_bytes()).decode()
    past_tenses = dict(re.findall(r"^([a-z]+),verb,([a-z]+)", table, re.MULTILINE))
    nouns = dict(re.findall(r"^([a-z]+),noun,([a-z]*)", table, re.MULTILINE))
    plural_only = {many for one, many in nouns.items() if many.endswith("s") and nouns.get(many, many) == many != one}
    o_takes_es = re.findall(r"^([a-z]+o),noun,(?:[a-z]+/)*\1es\b", table, re.MULTILINE)
    return _WordList(past_tenses | {"be": "was"}, frozenset(plural_only), frozenset(o_takes_es))
