"""Guesses the kind of a grammar that does not declare one, from a quick look at its text."""

import re

from bocage.language.syntax import Kind

_PLAIN = str.maketrans(
    dict.fromkeys("\t\xa0\u2009\u202f", " ") | dict.fromkeys("−–‐‑", "-") | dict.fromkeys("“”„", '"')
)
_NOT_SYMBOLS = re.compile(r'"[^"\n]*+"|^ *+#(?!define\b|ignore\b).*+| # .*+|\{[^{}:\n]*+:[^{}\n]*+\}', re.MULTILINE)
_NO_ARROW = r"(?!.*(?:->|→|=>|::=))"


def _setting(names: str) -> str:
    return rf"^ *+(?i:{names}) *+[:=]{_NO_ARROW}"


_TEXT = re.compile(
    _setting("keep|distinct|scope|fields|identity|join|plural|past|article") + r"|^ *+pair +\S+ +with\b", re.MULTILINE
)
_GROWTH = re.compile(
    "|".join(
        [
            r"^ *+(?i:axiom) ++[^\s:=>→-]",
            _setting("axiom|premise|ω|iterations|derivation length|angle|δ|step|width|tropism|draw|ignore|variables"),
            r"^ *+(?:n *+[:=] *+\d++ *+(?:$|,)|#define |#ignore|rules *+: *+\()",
            r"~>|\) *+= *+false *+(?:-+>|→|=>)",
            r"\[ *+[-+&^/\\]++ *+(?:\(|[A-Z])|F-*+\+[-+]*+F|F\[",
            r"\b(?:trunk|branch|leaf)\(",
        ]
    ),
    re.MULTILINE,
)
_ROAD_SETTING = re.compile(_setting("snap|loops|clearance") + r"|^ *+class +\w+ *+(?:$|\n)", re.MULTILINE)
_ROAD_CALL = re.compile(r"\b(?:road|highway)\(")
_ROOM_CALL, _EXIT_CALL = re.compile(r"\broom\("), re.compile(r"\bexit\(\)")


def guess_kind(text: str) -> Kind:
    """Text, unless there is a sign of growth and none of text."""
    symbols = _NOT_SYMBOLS.sub("", text.translate(_PLAIN))
    if _ROOM_CALL.search(symbols) and _EXIT_CALL.search(symbols):
        return "dungeon"
    if _TEXT.search(symbols):
        return "quest"
    if _ROAD_SETTING.search(symbols):
        return "roads"
    if not _GROWTH.search(symbols):
        return "quest"
    return "roads" if _ROAD_CALL.search(symbols) else "tree"
