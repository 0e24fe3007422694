"""Adds a golden, and never rewrites one.

python -m tests.goldens.add KIND NAME REQUEST    The result of a request, which is JSON.
python -m tests.goldens.add release              This release's OpenAPI document, exports, flags and settings.
"""

import json
import sys

import bocage
from bocage.api.app import create_app
from tests.goldens import interface
from tests.goldens.store import FOLDER, KINDS, stored

DOCUMENTS = FOLDER.parent.parent / "openapi" / "released"


def add(kind, name, request, folder=FOLDER):
    if name in (golden["name"] for golden in stored(kind, folder)):
        sys.exit(f"There is a golden named `{name}`, and it stays as it is.")
    if "library" in request and not any((FOLDER / "grammars").glob(f"{request['library']}.*")):
        sys.exit(f"A bundled grammar may change: copy `{request['library']}` into {FOLDER / 'grammars'} first.")
    golden = {"name": name, "request": request, "result": KINDS[kind](request)}
    with (folder / "results" / f"{kind}.jsonl").open("a", encoding="utf-8") as results:
        results.write(json.dumps(golden, ensure_ascii=False) + "\n")


def add_release(documents=DOCUMENTS, interfaces=FOLDER / "released"):
    document, names = documents / f"{bocage.__version__}.json", interfaces / f"{bocage.__version__}.txt"
    if document.exists() or names.exists():
        sys.exit(f"{bocage.__version__} is released, and stays as it is. Raise ENGINE first.")
    document.write_text(json.dumps(create_app().openapi(), indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    names.write_text("\n".join(interface.names()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["release"]:
            add_release()
        case [kind, name, request] if kind in KINDS:
            add(kind, name, json.loads(request))
        case _:
            sys.exit(f"{__doc__}\nThe kinds: {', '.join(KINDS)}.")
