"""Respells what L-systems bring with them from books and other tools. Every character keeps its offset."""

import re

from bocage.language.source import Source

_SPACE = r"[^\S\n]"
_HABIT = re.compile(
    rf"""
      ^{_SPACE}*+ (?P<define> \#define {_SPACE}++ \w++ ) (?P<gap> {_SPACE}*+ =? )
    | ^{_SPACE}*+ (?P<ignore> \#ignore \b ) (?P<colon> {_SPACE}*+ :? )
    | (?P<ring> (?<=\d) [◦º˚] )
    | (?P<kept> (?: ^{_SPACE}*+ \# | (?<={_SPACE}) \# (?={_SPACE}) ) .*+ | "[^"\n]*+" )
    | (?P<remark> (?<={_SPACE}) /\* (?: (?!\*/) . )*+ \*/ (?= {_SPACE}*+ $ ) )
    | (?P<blanked> /\* (?s: .*? ) (?: \*/ | (?P<unclosed> \Z ) )
        | ^//{_SPACE} (?! .* (?: -> | → ) ) .*+
        | ^{_SPACE}*+ (?i: lsystem {_SPACE}*+ : {_SPACE}*+ \d++ | endlsystem ) (?= {_SPACE}*+ $ )
      )
    """,
    re.MULTILINE | re.VERBOSE,
)
_PRIMES = str.maketrans("’‘′´∧∗", "''''^*")


def respelled(source: Source) -> tuple[Source, int | None]:
    """The file with `#define` as `let`, and with `/* */` taken out; and where a comment is never closed."""
    unclosed = []

    def respell(found: re.Match[str]) -> str:
        whole = found[0]
        if found["define"] and found["gap"]:
            return whole.replace("#define", "let    ")[: -len(found["gap"])] + "=".ljust(len(found["gap"]))
        if found["ignore"]:
            spelled = whole.replace("#ignore", "ignore ")
            return spelled if ":" in whole else whole.replace("#ignore", "ignore:")
        if found["ring"]:
            return "°"
        if found["remark"]:
            return f"# {whole[2:-2]}  "  # So that it describes a `#define` as it would a `let`.
        if found["unclosed"] is not None:
            unclosed.append(found.start())
        return re.sub(".", " ", whole) if found["blanked"] else whole

    text = _HABIT.sub(respell, source.text).translate(_PRIMES)
    return source.respelled(text), next(iter(unclosed), None)
