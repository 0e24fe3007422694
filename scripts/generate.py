"""Writes what is generated from the code: the OpenAPI document, and the reference tables in the docs.

A table stands in a page between `<!-- table: name words -->` and `<!-- end -->`. A test fails when it is stale.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from bocage.api.app import create_app
from scripts.tables import TABLES

ROOT = Path(__file__).parent.parent

_TABLE = re.compile(r"(?P<marker><!-- table: (?P<words>[\w -]+) -->\n).*?(?=<!-- end -->)", re.DOTALL)


def generated_files() -> Iterator[tuple[Path, str]]:
    yield ROOT / "openapi" / "openapi.json", json.dumps(create_app().openapi(), indent=2, ensure_ascii=False) + "\n"
    for page in sorted((ROOT / "docs").glob("*.md")):
        yield page, _TABLE.sub(_rewritten, page.read_text(encoding="utf-8"))


def _rewritten(table: re.Match[str]) -> str:
    name, *words = table["words"].split()
    return table["marker"] + TABLES[name](*words)


if __name__ == "__main__":
    for path, text in generated_files():
        if path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")
