"""openapi-typescript, with no options, makes types with which openapi-fetch can call everything."""

import json
from base64 import b64encode
from pathlib import Path

import pytest

from tests.clients.manual import TYPESCRIPT_GENERATOR, aimed, blocks_of, commands_of, run
from tests.support import node
from tests.support.heightmaps import png_of

pytestmark = pytest.mark.clients

HILL = b64encode(png_of([[0, 0, 0], [0, 65535, 0], [0, 0, 0]])).decode()


@pytest.fixture(scope="module")
def folder(server, tmp_path_factory):
    """Where the manual's own command has made the types, and tsc has checked and compiled the programs."""
    folder = tmp_path_factory.mktemp("typescript")
    (folder / "node_modules").symlink_to(node.FOLDER / "node_modules")
    calls = (Path(__file__).parent / "calls.mts").read_text().replace("HEIGHTMAP", HILL)
    for name, program in (blocks_of("ts", server) | {"calls.mts": aimed(calls, server)}).items():
        (folder / name).write_text(program)
    run(commands_of(TYPESCRIPT_GENERATOR), folder, server)
    run("npx tsc --strict --module nodenext --target es2022 *.mts", folder, server)
    return folder


def test_each_generator_answers_as_its_types_say(folder, server):
    assert json.loads(run("node calls.mjs", folder, server)) == {
        "quest": server.client.get("/v1/quests/village?seed=7&params.level=12").json()["quests"][0]["text"],
        "height": 5,
        "mesh": "glTF",
        "hasLots": True,
        "summit": 30,
        "conflicts": 0,
        "moves": "RR",
        "won": True,
        "replay": "GIF8",
        "refused": ["urn:bocage:invalid-field", "mode"],
    }


def test_the_examples_in_the_manual_run(folder, server):
    quest = server.client.get("/v1/quests/village?seed=7&params.level=12").json()["quests"][0]
    oak = server.client.get("/v1/trees/oak?seed=7&format=glb").content
    assert run("node plain.mjs", folder, server).splitlines() == [quest["text"]]
    assert run("node typed.mjs", folder, server).splitlines() == [quest["text"], f"The oak has {len(oak)} bytes."]
