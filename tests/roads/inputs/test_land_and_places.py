"""Roads on generated land, and between places."""

import networkx as nx
import numpy as np
import pytest
import shapely

from tests.support.roads import box, ends, graph_of, lines, places, roads

LAND = {"shape": "hills", "size": [2000, 2000], "cell_size": 20, "relief": 120}
PLACES = [[-700, -600], [650, -400], [100, 700], [-100, 50]]


def nodes_at(town, points):
    distances = np.linalg.norm(places(town)[:, None, :2] - np.array(points), axis=2)
    assert distances.min(axis=0).max() < 0.01
    return distances.argmin(axis=0)


def test_places_are_joined_with_no_grammar_and_the_roads_keep_their_grade():
    town = roads(land=LAND, connect=PLACES)
    assert {edge["made_by"] for edge in town["edges"]} == {"connect"}
    assert town["warnings"] == []
    assert nx.is_connected(graph_of(town)) and len(nodes_at(town, PLACES)) == 4
    assert (np.abs(np.diff(places(town)[ends(town), 2]).ravel()) / shapely.length(lines(town))).max() < 0.121
    one, other = shapely.STRtree(lines(town)).query(lines(town), "intersects")
    assert (ends(town)[one, :, None] == ends(town)[other, None, :]).any(axis=(1, 2)).all()


def test_a_village_grows_from_the_first_place_and_the_others_are_hamlets():
    town = roads(library="lanes", land=LAND | {"relief": 40}, connect=PLACES[::-1], buildings={})
    grown = places(town)[ends(town)[[edge["made_by"] == "grammar" for edge in town["edges"]]].ravel(), :2]
    assert nx.is_connected(graph_of(town))
    assert np.hypot(*(grown - PLACES[-1]).T).max() < 350
    distances = np.linalg.norm(np.array([one["door"][:2] for one in town["buildings"]])[:, None] - PLACES, axis=2)
    assert distances.min(axis=1).max() < 400 and (distances < 150).sum(axis=0).min() >= 3


def test_country_roads_bridge_water_and_join_existing_roads():
    town = roads(
        size=[900, 900],
        connect=[[-300, 0], [300, 0]],
        water=[box(-20, -500, 20, 500)],
        existing=[[[150, -300], [150, 300]]],
    )
    assert sum(edge["bridge"] for edge in town["edges"]) == 1
    assert nx.is_connected(graph_of(town)) and {edge["made_by"] for edge in town["edges"]} == {"connect", "request"}


def test_what_land_gives_can_be_posted_as_it_is_and_is_the_same_ground(client):
    land = client.post("/v1/land", json=LAND | {"seed": 1}).json()
    fields = {"library": "lanes", "seed": 1, "size": LAND["size"], "start": {"x": -100, "y": 50}}
    posted, own = (
        client.post("/v1/roads", json=fields | ground).json()
        for ground in ({"terrain": land["terrain"], "water": land["water"]}, {"land": LAND})
    )
    assert places(posted)[0] == pytest.approx(places(own)[0], abs=1)
    assert len(posted["edges"]) > 10


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (
            {"land": LAND | {"shape": "island"}, "connect": [[0, 0], [990, 990]]},
            "`connect.1`: (990, 990) is in the water",
        ),
        ({"connect": [[0, 0], [9000, 0]]}, "`connect.1`: (9000, 0) is outside the map"),
        (
            {"size": [900, 900], "connect": [[-300, 0], [400, 0]], "no_build": [box(250, -500, 300, 500)]},
            "`connect.1`: This place cannot be reached",
        ),
        ({"connect": [[5, 5], [5, 5]]}, "all the same"),
        ({"connect": [[5, 5]]}, "2 or more"),
        ({"connect": PLACES, "start": {"x": 0, "y": 0}}, "`start`: It is where a grammar starts"),
        ({"library": "lanes", "land": LAND, "size": [3000, 900]}, "`size`: The map reaches off the `land`"),
        ({"library": "lanes", "land": {}, "water": [box(0, 0, 9, 9)]}, "`water`: `land` has its own"),
        ({"library": "lanes", "land": {"cell_size": 0.1}}, "land.cell_size"),
        ({"library": "lanes", "buildings": {}, "lots": {"enabled": False}}, "`buildings` need these lots"),
    ],
)
def test_a_place_or_land_that_cannot_be_is_named(client, fields, cause):
    answer = client.post("/v1/roads", json={"seed": 1} | fields)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), answer.text


@pytest.mark.parametrize("shape", ["hills", "coast"])
def test_on_land_a_village_starts_where_there_is_room_for_it(shape):
    assert (
        len(
            roads(library="lanes", seed=2, size=[1400, 1400], land={"shape": shape, "cell_size": 10}, buildings={})[
                "buildings"
            ]
        )
        > 40
    )
