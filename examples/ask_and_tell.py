"""Evolves an island map for a game whose rules Bocage knows nothing of: `python ask_and_tell.py [URL]`.

The service breeds candidates, the game scores them, and all that passes between two requests is `state`.
"""

import json
import sys
from urllib.request import Request, urlopen

WIDTH, HEIGHT = 16, 8
SEA, SAND, TREE = "~", ".", "T"
WANTED_LAND = 60
ROUNDS = 150

REQUEST = {
    "problem": "custom",
    "options": {"alphabet": SEA + SAND + TREE},
    "fixed": "\n".join([SEA * WIDTH, *[SEA + "?" * (WIDTH - 2) + SEA] * (HEIGHT - 2), SEA * WIDTH]),
    "population": 40,
    "seed": 1,
}


def score(dna: str) -> float:
    """The game's own taste: so much land, a short coast, and woods that stand back from the water."""
    tiles = {(x, y): tile for y, row in enumerate(dna.split("\n")) for x, tile in enumerate(row)}
    land = [place for place, tile in tiles.items() if tile != SEA]
    points = -2.0 * abs(len(land) - WANTED_LAND)
    for x, y in land:
        coast = [tiles[x + 1, y], tiles[x - 1, y], tiles[x, y + 1], tiles[x, y - 1]].count(SEA)
        points += (tiles[x, y] == (SAND if coast else TREE)) - coast
    return points


def post(url: str, request: dict) -> dict:
    body = json.dumps(request).encode()
    with urlopen(Request(f"{url}/v1/levels/evolve", body, {"Content-Type": "application/json"})) as answer:
        return json.load(answer)


def main(url: str = "http://localhost:8000") -> None:
    answer = post(url, REQUEST)
    for _ in range(ROUNDS):
        scores = [score(dna) for dna in answer["candidates"]]
        answer = post(url, REQUEST | {"state": answer["state"], "scores": scores})
    print(answer["best"]["dna"])
    print(f"score {answer['best']['score']:g}, after {answer['evaluations']:,} levels")


if __name__ == "__main__":
    main(*sys.argv[1:])
