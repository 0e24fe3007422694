"""Chooses a format by `Accept`, as in RFC 9110, section 12.5.1."""

import re
from collections.abc import Mapping

_QUALITY = re.compile(r"\bq=([01](?:\.\d*)?|\.\d+)")
_HABITUAL = re.compile(r"\s*(?:text/plain\s*,\s*)?(?:application/json|text/html)\s*,.*\*/\*", re.IGNORECASE)
"""What axios, Java, Spring, jQuery and browsers send unasked: JSON or HTML first, and then anything at all."""


def accepted_format(accept: str, formats: Mapping[str, str]) -> str | None:
    """The format that `Accept` likes best, if it names any. Of equals: the most exactly named, then the first."""
    if accept == "*/*" or _HABITUAL.match(accept):
        return None
    preferences: dict[str, tuple[float, int, int]] = {}
    for position, choice in enumerate(accept.lower().split(",")):
        media_range, _, options = choice.partition(";")
        quality = _QUALITY.search(options)
        preferences[media_range.strip()] = float(quality[1]) if quality else 1, -media_range.count("*"), -position

    def preference(name: str) -> tuple[float, int, int]:
        media_type = formats[name].partition(";")[0]
        ranges = (media_type, f"{media_type.partition('/')[0]}/*", "*/*")
        return next((preferences[one] for one in ranges if one in preferences), (0, 0, 0))

    best = max(formats, key=preference)
    return best if preference(best)[0] > 0 else None
