"""A small game server, whose quests fit its own world and never repeat: `python quest_server.py [BOCAGE_URL [PORT]]`.

    curl -X POST localhost:8080/players/ann/talk/priest
    curl -X POST localhost:8080/players/ann/level-up
    curl -X POST localhost:8080/players/ann/story
    curl -X POST localhost:8080/players/ann/finish

Bocage stores nothing. The game keeps each player's level, the ids of the quests that they have had and, for the main
story, their facts and their cast.
"""

import json
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.error import HTTPError
from urllib.request import Request, urlopen

WORLD_SEED = 2024
TOP_LEVEL = 20
VILLAGERS = ("priest", "miller", "smith")
PLACES = [
    {"text": "Blackthorn Wood", "tags": {"id": 1, "terrain": "wood"}},
    {"text": "the Silver Tarn", "tags": {"id": 2, "terrain": "water"}},
    {"text": "Beacon Fell", "tags": {"id": 3, "terrain": "hill"}},
    {"text": "the barley fields", "tags": {"id": 4, "terrain": "field"}},
    {"text": "Castle Dolorous", "tags": {"id": 5, "terrain": "ruin"}},
]


@dataclass
class Player:
    level: int = 1
    had: list[str] = field(default_factory=list)
    facts: set[str] = field(default_factory=set)
    cast: dict = field(default_factory=dict)
    offset: int = 0
    chapter: dict | None = None
    """The quest of the main story that they are on."""


class Game:
    def __init__(self, bocage: str) -> None:
        self.bocage = bocage
        self.players: defaultdict[str, Player] = defaultdict(Player)

    def talk(self, name: str, villager: str) -> dict:
        player = self.players[name]
        request = {
            "library": "village",
            "mode": "unique",  # It ends with an empty list when the player has had them all.
            "unique_ids": True,  # With a `count`, none comes twice in one answer either.
            "pin": {"giver": {"trade": villager}},
            "exclude": player.had,  # A quest keeps its id at every level.
        }
        quests = self.ask(name, request)["quests"]
        if not quests:
            return {"says": "I have nothing more for you.", "quest": None}
        (quest,) = quests
        player.had.append(quest["id"])
        return {"says": quest["fields"]["offer"], "quest": journal(quest)}

    def story(self, name: str) -> dict:
        """The next quest of the main story follows from what this player has done."""
        player = self.players[name]
        if player.chapter is None:
            state = {"facts": sorted(player.facts), "cast": player.cast, "offset": player.offset}
            answer = self.ask(name, {"library": "saga", "mode": "campaign"} | state)
            if not answer["quests"]:
                return {"quest": None}
            (player.chapter,), player.cast, player.offset = answer["quests"], answer["cast"], answer["next_offset"]
        return {"quest": journal(player.chapter)}

    def finish(self, name: str) -> dict:
        """A quest changes the facts only once it is done."""
        player = self.players[name]
        if player.chapter:
            changes, player.chapter = player.chapter["facts"], None
            player.facts = player.facts.difference(changes["revokes"]).union(changes["grants"])
        return {"facts": sorted(player.facts)}

    def level_up(self, name: str) -> dict:
        player = self.players[name]
        player.level = min(player.level + 1, TOP_LEVEL)
        return {"level": player.level}

    def ask(self, name: str, fields: dict) -> dict:
        request = fields | {
            "seed": WORLD_SEED,
            "key": name,  # Each player has quests of their own.
            "params": {"level": self.players[name].level},
            "rules": {"place": PLACES},  # Our map, in place of the grammar's.
        }
        with urlopen(Request(f"{self.bocage}/v1/quests", json.dumps(request).encode())) as answer:
            return json.load(answer)


def journal(quest: dict) -> dict:
    return {"id": quest["id"], "title": quest["fields"]["title"], "text": quest["text"], "steps": quest["steps"]}


class Routes(BaseHTTPRequestHandler):
    game: Game

    def do_POST(self) -> None:
        try:
            match self.path.split("/")[1:]:
                case ["players", name, "talk", villager] if villager in VILLAGERS:
                    self.reply(200, self.game.talk(name, villager))
                case ["players", name, "level-up"]:
                    self.reply(200, self.game.level_up(name))
                case ["players", name, "story"]:
                    self.reply(200, self.game.story(name))
                case ["players", name, "finish"]:
                    self.reply(200, self.game.finish(name))
                case _:
                    self.reply(
                        404, {"error": f"Try /players/NAME/ and story, finish, level-up or talk/{VILLAGERS[0]}."}
                    )
        except HTTPError as refusal:
            self.reply(502, {"error": json.load(refusal)["detail"]})
        except OSError as failure:
            self.reply(502, {"error": f"Bocage did not answer at {self.game.bocage}: {failure}"})

    def reply(self, status: int, body: dict) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() + b"\n")


def main(bocage: str = "http://localhost:8000", port: str = "8080") -> None:
    Routes.game = Game(bocage)
    # One request at a time, so that two of a player's cannot both be given the same quest.
    with HTTPServer(("127.0.0.1", int(port)), Routes) as server:
        print(f"The game is at http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
