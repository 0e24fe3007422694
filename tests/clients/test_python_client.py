"""openapi-python-client, with no configuration, makes a client that can call everything."""

import io
import json
import sys
from importlib import import_module
from types import SimpleNamespace

import pytest
from PIL import Image

from tests.clients.manual import PYTHON_GENERATOR, blocks_of, commands_of, run
from tests.support.heightmaps import png_of
from tests.support.server import serving

pytestmark = pytest.mark.clients

PUZZLE = {"problem": "sokoban", "dna": "######/#@$ .#/######"}


@pytest.fixture(scope="module")
def folder(server, tmp_path_factory):
    """Where the manual's own command has made the client."""
    folder = tmp_path_factory.mktemp("python")
    printed = run(commands_of(PYTHON_GENERATOR), folder, server)
    assert "warning" not in printed.lower(), printed
    return folder


@pytest.fixture(scope="module")
def generated(folder, server):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        package = import_module("bocage_client")
        operations = {
            path.stem: import_module(f"bocage_client.api.{path.parent.name}.{path.stem}")
            for path in folder.glob("bocage_client/api/*/[!_]*.py")
        }
        models, types = import_module("bocage_client.models"), import_module("bocage_client.types")
        with package.Client(str(server.client.base_url), httpx_args={"trust_env": False}) as client:
            yield SimpleNamespace(package=package, operations=operations, models=models, types=types, client=client)


@pytest.fixture
def models(generated):
    return generated.models


@pytest.fixture
def call(generated):
    return lambda name, *path, **given: generated.operations[name].sync(*path, client=generated.client, **given)


def test_the_document_passes_the_validator(client):
    from openapi_spec_validator import validate

    validate(client.get("/openapi.json").json())


def test_every_operation_has_its_function(generated, client):
    paths = client.get("/openapi.json").json()["paths"].values()
    ids = {operation["operationId"].lower() for methods in paths for operation in methods.values()}
    assert {name.replace("_", "") for name in generated.operations} == ids


def test_quests_are_those_of_a_plain_request(call, models, client):
    fields = {"library": "village", "seed": 2**53 - 1, "count": 3, "params": {"level": 12}, "tree": True}
    fields |= {"pin": {"giver": {"trade": "priest"}}, "rules": {"place": [{"text": "Old Mill", "tags": {"id": 17}}]}}
    answer = call("generate_quests", body=models.QuestsRequest.from_dict(fields))
    assert answer.to_dict() == client.post("/v1/quests", json=fields).json()
    assert answer.quests[0].picks["place"][0].text == "Old Mill"


def test_a_campaign_goes_on_with_its_cast(call, models):
    first = call("generate_quests", body=models.QuestsRequest.from_dict({"library": "saga", "mode": "campaign"}))
    request = models.QuestsRequest.from_dict({"library": "saga", "mode": "campaign", "facts": first.facts})
    request["cast"] = first["cast"]
    assert first["cast"] and call("generate_quests", body=request)["cast"].keys() >= first["cast"].keys()


def test_a_request_sends_no_default_to_clash_with_the_query(call, models):
    assert len(call("generate_quests", body=models.QuestsRequest(library="names"), count=4).quests) == 4


def test_a_grammar_goes_as_a_file_or_in_a_form(call, models, generated):
    def file():
        return generated.types.File(io.BytesIO("quest -> café".encode()), "quest.grammar")

    assert call("generate_quests", body=file()).quests[0].text == "café"
    form = models.GenerateQuestsFilesBody(grammar=file(), count=2, tree=True)
    assert [quest.tree.text for quest in call("generate_quests", body=form).quests] == ["café", "café"]


def test_an_answer_can_be_revalidated(generated):
    get = generated.operations["get_quests"].sync_detailed
    tag = get("village", client=generated.client, seed=7).headers["ETag"]
    assert get("village", client=generated.client, seed=7, if_none_match=tag).status_code == 304


def test_a_tree_comes_as_a_skeleton_and_as_a_mesh(call, models):
    wall = models.Volume(box=models.Box(min_=[1, 0, -9], max_=[2, 30, 9]))
    request = models.TreesRequest(library="birch", seed=7, obstacles=[wall])
    assert call("grow_tree", body=request).stats.blocked > 0
    request.format_ = models.TreesRequestFormat.GLB
    assert call("export_tree", body=request).payload.read(4) == b"glTF"


def test_a_town_comes_as_a_graph_and_as_geojson(call, models):
    pond = models.Polygon(type_="Polygon", coordinates=[[[60, 60], [160, 60], [160, 160]]])
    request = models.RoadsRequest(library="grid", seed=7, size=[600, 600], water=[pond], lots=models.Lots())
    town = call("grow_roads", body=request)
    assert town.lots and {edge.source for edge in town.edges} <= {node.id for node in town.nodes}
    geojson = call("export_roads", body=request, format_=models.ExportRoadsFormat.GEOJSON)
    assert json.load(geojson.payload)["type"] == "FeatureCollection"


def test_a_heightmap_goes_as_a_file(call, generated):
    hill = generated.types.File(io.BytesIO(png_of([[0, 0, 0], [0, 65535, 0], [0, 0, 0]])))
    assert [0, 0, 30] in call("mesh_terrain", body=hill, max_height=30).vertices


def test_a_level_is_evolved_resumed_and_drawn(call, models):
    request = models.EvolveRequest(problem="dungeon", seed=7, generations=1, stop_early=False)
    first = call("evolve_levels", body=request)
    request.state = first.state
    assert call("evolve_levels", body=request).evaluations > first.evaluations
    picture = call("export_level", body=models.RenderRequest(problem="dungeon", dna=first.best.dna))
    assert Image.open(picture.payload).format == "PNG"


def test_a_level_is_solved_and_played(call, models):
    assert call("solve_level", body=models.SolveRequest(**PUZZLE)).moves == "RR"
    request = models.PlaytestRequest(**PUZZLE, seed=7, episodes=50)
    assert call("playtest_level", body=request).replay.won
    replay = call("export_playtest", body=request, format_=models.ExportPlaytestFormat.GIF)
    assert Image.open(replay.payload).n_frames > 1


def test_every_kind_of_level_and_grammar_is_read_without_loss(call, models, client):
    def assert_lossless(name, path, model, **fields):
        assert call(name, body=model(**fields)).to_dict() == client.post(path, json=fields).json()

    for problem in call("list_problems").problems:
        level = {"problem": problem.name, "dna": problem.example}
        if problem.solver:
            assert_lossless("solve_level", "/v1/levels/solve", models.SolveRequest, **level)
        for agent in problem.agents.additional_keys[:1]:
            fields = level | {"agent": agent, "episodes": 1, "seed": 1}
            assert_lossless("playtest_level", "/v1/levels/playtest", models.PlaytestRequest, **fields)
    for name in {grammar.kind: grammar.name for grammar in call("list_grammars").grammars}.values():
        assert_lossless("check_grammar", "/v1/grammars/check", models.CheckRequest, library=name)


def test_an_error_is_a_problem_with_its_place(call, models):
    problem = call("generate_quests", body=models.QuestsRequest(grammar='quest -> "Find {itme}."\nitem -> amulet'))
    assert (problem.type_, problem.status) == ("urn:bocage:invalid-grammar", 422)
    assert (problem.diagnostics[0].line, problem.diagnostics[0].column) == (1, 17)


def test_a_key_is_sent(generated):
    def limits(token):
        address, options = str(locked.client.base_url), {"trust_env": False}
        with generated.package.AuthenticatedClient(address, token=token, httpx_args=options) as client:
            return generated.operations["get_limits"].sync(client=client)

    with serving(until="/healthz", api_keys="secret", max_count=5, notice_seconds=0) as locked:
        assert limits("secret").max_count == 5
        assert limits("guess").type_ == "urn:bocage:unauthorized"


def test_the_example_in_the_manual_runs(folder, server):
    (folder / "typed.py").write_text(blocks_of("py", server)["typed.py"])
    assert run(f"{sys.executable} typed.py", folder, server).endswith(".\n")
    assert (folder / "oak.glb").read_bytes().startswith(b"glTF")
