import io
from xml.etree import ElementTree

import pytest
from PIL import Image
from pydantic import TypeAdapter

import bocage
from bocage.jobs.schemas.levels.playtest import PlaytestAnswer
from bocage.levels.agents.table import agents_for
from bocage.levels.problems import PROBLEMS
from tests.support.server import problem

ROUTE = "/v1/levels/playtest"
CELLAR = {"problem": "dungeon", "dna": "@..#..X/.#.#.##/K#.....", "seed": 1}
PAIRS = [(name, agent) for name in PROBLEMS for agent in agents_for(name)]


@pytest.mark.parametrize(("name", "agent"), PAIRS)
def test_every_agent_answers_as_the_schema_says_and_as_python_does(client, name, agent):
    fields = {"problem": name, "dna": PROBLEMS[name].example, "agent": agent, "episodes": 2, "seed": 1}
    fields |= {"simulations": 5} if agent == "gunner" else {}
    answer = client.post(ROUTE, json=fields)
    assert answer.content == bocage.export_playtest(bocage.PlaytestRequest(**fields))
    played = answer.json()
    assert TypeAdapter(PlaytestAnswer).validate_json(answer.content, strict=True, extra="forbid") == played
    assert played["episodes"] == played["curve"][-1]["episode"] == 2
    assert set(agents_for(name)[agent].figures) <= set(played)


def test_chance_is_the_baseline_of_every_problem_that_can_be_played(client):
    listed = {each["name"]: each["agents"] for each in client.get("/v1/levels/problems").json()["problems"]}
    assert {name for name, agents in listed.items() if "random" not in agents} == {"queens", "mission", "custom"}


def test_every_setting_of_every_agent_is_a_field_of_the_request():
    settings = {name for problem, agent in PAIRS for name in agents_for(problem)[agent].settings_model.model_fields}
    assert settings <= set(bocage.PlaytestRequest.model_fields)


def test_the_body_may_be_the_level(client):
    answer = client.post(ROUTE, params={"problem": "dungeon", "seed": 1}, content=CELLAR["dna"].replace("/", "\r\n"))
    assert answer.content == client.post(ROUTE, json=CELLAR).content


def test_each_picture_is_another(client):
    pictures = set()
    for picture in ("curve", "heatmap", "failures"):
        answer = client.post(ROUTE, json=CELLAR | {"picture": picture, "format": "png"})
        assert (answer.headers["x-seed"], Image.open(io.BytesIO(answer.content)).format) == ("1", "PNG")
        pictures.add(answer.content)
    assert len(pictures) == 3
    curve = ElementTree.fromstring(client.post(ROUTE, json=CELLAR, headers={"Accept": "image/svg+xml"}).content)
    assert {"success rate", "mean steps", "episode"} <= set(curve.itertext())


def test_the_replay_has_a_frame_for_each_move(client):
    moves = client.post(ROUTE, json=CELLAR).json()["replay"]["moves"]
    film = Image.open(io.BytesIO(client.post(ROUTE, json=CELLAR | {"format": "gif"}).content))
    assert (film.format, film.n_frames) == ("GIF", len(moves) + 1)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"agent": "entropic"}, "`entropic` does not play `dungeon`. These do: `q_learning` and `random`."),
        ({"agent": "qlearning"}, "Did you mean `q_learning`?"),
        ({"problem": "queens", "dna": "2 4 1 3"}, "No agent plays `queens`."),
        ({"demonstrations": ["dd", "ddr"]}, "`demonstrations.1`: Move 3, `r`, is blocked"),
        ({"scoring": "count"}, "`q_learning` has no use for it. It is for `entropic`."),
        ({"problem": "siege", "dna": "target 0 5 1 1"}, "It falls before any shot."),
        ({"problem": "siege", "dna": "target 0 .5 1 1", "options": {"shots": [[10, 16, 0]]}}, "It must be an object."),
        ({"picture": "replay", "format": "png"}, "`replay` needs the `format` `gif`."),
    ],
)
def test_a_slip_is_named(client, fields, said):
    assert said in problem(client.post(ROUTE, json=CELLAR | fields), 422, "invalid-field")["detail"]


@pytest.mark.parametrize(
    ("fields", "codes", "figure"),
    [
        (CELLAR, [], None),
        ({"problem": "dungeon", "dna": "@.."}, ["never-won"], "episodes_needed"),
        ({"problem": "sticks", "dna": "21", "max_steps": 3}, ["cut-short"], "first_player_share"),
        (
            {"problem": "siege", "dna": "stone 0 25 50 50/target 26 .5 1 1", "simulations": 5},
            ["never-won"],
            "simulations_needed",
        ),
    ],
)
def test_play_that_tells_nothing_gives_a_warning_and_no_figure(client, fields, codes, figure):
    answer = client.post(ROUTE, json=fields).json()
    assert [warning["code"] for warning in answer["warnings"]] == codes
    assert [name for name, value in answer.items() if value is None] == [figure] * bool(figure)
