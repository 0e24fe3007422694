"""Drafts are kept for years. Each `drafts-*.json` is what that release left in a browser, with the request that each of
its drafts gave. Add one when the stored format changes, and never change one."""

import base64
import json
import zlib
from pathlib import Path

import pytest

pytestmark = pytest.mark.browser

GOLDENS = sorted((Path(__file__).parent.parent / "goldens").glob("drafts-*.json"))
RESTORE = """async (text) => {
    const stored = JSON.parse(text, (_, value) => (value?.bytes ? Uint8Array.from(value.bytes) : value));
    const { database, store, records } = stored.indexedDB;
    Object.assign(localStorage, stored.localStorage);
    const opening = indexedDB.open(database);
    opening.onupgradeneeded = () => {
        const files = opening.result.createObjectStore(store);
        for (const [key, value] of records) files.put(value, key);
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
}"""


def unpacked(value):
    return {"bytes": list(zlib.decompress(base64.b64decode(value["zlib"])))} if "zlib" in value else value


@pytest.mark.parametrize("golden", GOLDENS, ids=lambda path: path.stem)
def test_stored_drafts_give_their_requests(playground, golden):
    stored = json.loads(golden.read_text(encoding="utf-8"), object_hook=unpacked)
    playground.page.goto(f"{playground.url}docs")
    playground.page.evaluate(RESTORE, json.dumps(stored))
    for draft in stored["drafts"]:
        playground.open(draft["tab"]).reopen(draft["gist"])
        assert not playground.is_stale
        assert draft.get("shows", "") in playground.stage.inner_text()
        command, *document = playground.curl(draft["download"]).splitlines()
        assert f"'{playground.url}{draft['route']}'" in command
        assert (json.loads(document[0]) if document else None) == draft["request"]
