import pytest

import bocage

pytestmark = pytest.mark.browser


def test_the_solution_is_walked_on_the_map_and_on_the_graph(playground):
    tab = playground.open("dungeons")
    seed = int(tab.bench.get_by_label("Seed", exact=True).input_value())
    answer = bocage.generate_dungeon(bocage.DungeonsRequest(library="crypt", seed=seed))
    assert tab.bench.locator(".mission circle").count() == len(answer["rooms"])
    assert tab.bench.locator(".mission .locked").count() == answer["metrics"]["locks"]

    tab.bench.get_by_label("Step", exact=True).press("End")
    [exit] = (one for one in answer["objects"] if one["type"] == "exit")
    points = tab.bench.locator(".floor polyline").get_attribute("points").split()
    assert (len(points), points[-1]) == (len(answer["solution"]["moves"]) + 1, f"{exit['x']},{exit['y']}")
    assert tab.bench.locator(".mission .here title").text_content().startswith(answer["rooms"][exit["room"]]["name"])
    assert tab.bench.locator(".mission :is(.seen, .here)").count() == len(set(answer["solution"]["rooms"]))
