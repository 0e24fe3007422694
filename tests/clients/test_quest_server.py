"""examples/quest_server.py, and the plain call in the manual."""

import subprocess
import sys
from contextlib import contextmanager
from itertools import takewhile

import httpx
import pytest

from tests.clients.manual import ROOT, blocks_of, run
from tests.support.server import free_port


@contextmanager
def playing(bocage):
    command = [sys.executable, ROOT / "examples" / "quest_server.py", bocage, "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env={"no_proxy": "*"}, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            with httpx.Client(base_url=address, trust_env=False, timeout=600) as game:
                yield game
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def game(server):
    with playing(f"http://127.0.0.1:{server.port}") as game:
        yield game


def talk(game, player, villager):
    answer = game.post(f"/players/{player}/talk/{villager}")
    assert answer.status_code == 200, answer.text
    return answer.json()["quest"]


def career(game, player, villager):
    """A level after each quest, until the villager has no more. It stops at 100, should that never be so."""

    def next_quest(_):
        quest = talk(game, player, villager)
        game.post(f"/players/{player}/level-up")
        return quest

    return list(takewhile(bool, map(next_quest, range(100))))


def argument(quest, action, name):
    return next(step["args"][name] for step in quest["steps"] if step["action"] == action)


@pytest.mark.parametrize("villager", ["priest", "miller", "smith"])
def test_a_player_who_levels_up_has_each_quest_of_the_games_world_once(game, villager):
    quests = career(game, f"ann-and-the-{villager}", villager)
    assert 5 < len({quest["id"] for quest in quests}) == len(quests) < 100
    assert {argument(quest, "go", "to")["tags"]["id"] for quest in quests} <= {1, 2, 3, 4, 5}
    assert {argument(quest, "collect", "from")["tags"]["trade"] for quest in quests} == {villager}
    pay = [argument(quest, "collect", "coins")["number"] for quest in quests]
    assert pay == sorted(pay) and pay[0] < pay[-1]


def test_the_story_waits_for_the_player_and_comes_to_an_ending(game):
    facts = []
    for _ in range(20):
        quest = game.post("/players/di/story").json()["quest"]
        assert game.post("/players/di/story").json()["quest"] == quest
        facts = game.post("/players/di/finish").json()["facts"]
    assert quest is None
    assert sum(fact.startswith("ending ") for fact in facts) == 1


def test_each_player_has_their_own_order(game):
    first, second = ([talk(game, player, "priest")["id"] for _ in range(4)] for player in ("bo", "cy"))
    assert first != second


def test_the_game_says_when_bocage_is_not_there():
    with playing(f"http://127.0.0.1:{free_port()}") as game:
        answer = game.post("/players/ann/talk/priest")
        assert answer.status_code == 502 and "did not answer" in answer.json()["error"]


def test_the_plain_call_in_the_manual_runs(server, tmp_path):
    (tmp_path / "plain.py").write_text(blocks_of("py", server)["plain.py"])
    expected = server.client.get("/v1/quests/village?seed=7&params.level=12&format=text").text
    assert run(f"{sys.executable} plain.py", tmp_path, server) == expected
