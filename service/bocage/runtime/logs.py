"""The service's log, on standard error: a JSON object a line, or plain lines for a person.

Nothing that a caller sent may reach it. An exception's message and a library's may quote a grammar, so of those it
keeps only the type and the place.
"""

import logging
import sys
import traceback
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any, Literal

import orjson

Format = Literal["json", "plain"]
Level = Literal["debug", "info", "warning", "error"]

LOGGER = logging.getLogger("bocage")
REQUEST_ID: ContextVar[str | None] = ContextVar("request_id", default=None)

_TRUSTED_LOGGERS = ("bocage", "uvicorn.error")
_FULL_DISK = suppress(OSError)
"""It must not fail a request."""
_RANKS = {name.lower(): rank for name, rank in logging.getLevelNamesMapping().items()}


class Log(logging.Handler):
    def __init__(self, style: Format, level: Level) -> None:
        super().__init__(_RANKS[level])
        self._stream = sys.stderr
        self._line = _json_line if style == "json" else _plain_line

    def install(self) -> None:
        """Takes all that this process logs, warns of, or dies of."""
        logging.basicConfig(handlers=[self], level=logging.WARNING, force=True)
        logging.captureWarnings(True)
        LOGGER.setLevel(self.level)
        sys.excepthook = lambda kind, error, trace: LOGGER.error("The process failed.", exc_info=error)

    def write(self, level: str, message: str, fields: dict[str, Any]) -> None:
        """Each request comes this way, as a `LogRecord` costs several times more."""
        if _RANKS[level] >= self.level:
            with _FULL_DISK:
                self._stream.write(self._line(level, message, fields))

    def emit(self, record: logging.LogRecord) -> None:
        fields: dict[str, Any] = {"request_id": request_id} if (request_id := REQUEST_ID.get()) else {}
        if record.exc_info and record.exc_info[1]:
            fields["traceback"] = _traceback(record.exc_info[1])
        is_trusted = record.name in _TRUSTED_LOGGERS
        message = record.getMessage() if is_trusted else f"`{record.name}` reported from line {record.lineno}."
        self.write(record.levelname.lower(), message.strip(), fields)


def _traceback(error: BaseException | None) -> list[str]:
    """Each exception's type and then its frames, from the last raised back to its first cause."""
    lines: list[str] = []
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        lines.append(f"{'caused by ' if lines else ''}{type(error).__qualname__}")
        lines += (f"{at.filename}:{at.lineno} in {at.name}" for at in traceback.extract_tb(error.__traceback__))
        error = error.__cause__ or error.__context__
    return lines


def _json_line(level: str, message: str, fields: dict[str, Any]) -> str:
    entry = {"time": datetime.now(UTC), "level": level, "message": message, **fields}
    return orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z).decode()


def _plain_line(level: str, message: str, fields: dict[str, Any]) -> str:
    words = [f"{datetime.now():%H:%M:%S}", *([] if level == "info" else [f"{level}:"]), message]
    words += (f"{name}={value}" for name, value in fields.items() if name != "traceback")
    return "\n    ".join([" ".join(words), *fields.get("traceback", ())]) + "\n"
