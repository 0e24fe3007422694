"""Writes what is generated from the code: the OpenAPI document, and the reference tables in the docs.

A table stands in a page between `<!-- table: name -->` and `<!-- end -->`. A test fails when any of this is stale.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import PydanticUndefined

from bocage.api.app import create_app
from bocage.core.limits import setting
from bocage.jobs.schemas.common import GrammarRequest, SeededRequest
from bocage.jobs.table import JOBS
from bocage.runtime.settings import ServiceLimits, Settings

ROOT = Path(__file__).parent.parent

_TABLE = re.compile(r"(<!-- table: (?P<name>[\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
_COMMON = {*SeededRequest.model_fields, *GrammarRequest.model_fields}


def _shown(default: Any) -> str:
    if default is PydanticUndefined or default in (None, "", [], {}):
        return ""
    return f"{default:,}" if type(default) in (int, float) else f"`{json.dumps(default).strip(chr(34))}`"


def _table(title: str, model: type[BaseModel], names: Iterable[str], spell: Callable[[str], str] = str) -> str:
    rows = [f"| {title} | Default | Meaning |", "|---|---|---|"]
    for name in names:
        field = model.model_fields[name]
        meaning = " ".join((field.description or "").split())
        rows.append(f"| `{spell(field.alias or name)}` | {_shown(field.default)} | {meaning} |")
    return "\n".join(rows) + "\n"


def _tables() -> dict[str, str]:
    own_settings = [name for name in Settings.model_fields if name not in ServiceLimits.model_fields]
    tables = {
        "settings": _table("Variable", Settings, own_settings, setting),
        "limits": _table("Limit", ServiceLimits, ServiceLimits.model_fields),
    }
    for job in JOBS:
        tables[f"{job.name}-fields"] = _table(
            "Field", job.request, (name for name in job.request.model_fields if name not in _COMMON)
        )
    return tables


def generated_files() -> Iterator[tuple[Path, str]]:
    yield ROOT / "openapi" / "openapi.json", json.dumps(create_app().openapi(), indent=2, ensure_ascii=False) + "\n"
    tables = _tables()
    for page in sorted((ROOT / "docs").glob("*.md")):
        yield (
            page,
            _TABLE.sub(lambda found: found[1] + tables[found["name"]] + found[3], page.read_text(encoding="utf-8")),
        )


if __name__ == "__main__":
    for path, text in generated_files():
        path.write_text(text, encoding="utf-8")
