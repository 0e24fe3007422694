"""What a newcomer gets wrong, and what the answer says of it."""

import pytest

from bocage import BocageError, LimitExceeded, Limits, RoadsRequest, grow_roads
from tests.support.heightmaps import png_of
from tests.support.roads import laid, roads


@pytest.mark.parametrize("symbol", "&^/\\")
def test_the_turtle_cannot_pitch_or_roll_on_a_map(symbol):
    with pytest.raises(BocageError, match="On a map, the turtle has no"):
        roads(f"axiom: road {symbol}(30) road")


def test_setting_the_width_draws_a_warning():
    town = roads("axiom: !(20) road")
    assert laid(town) == [(0, 0, 0, 100)]
    assert [one["message"] for one in town["warnings"]] == ["On a map, `!` does nothing."]


def test_growth_that_never_ends_names_a_misspelt_call():
    request = RoadsRequest(grammar="axiom: Street\nStreet -> raod(80) [ + Street ] Street", seed=1)
    with pytest.raises(LimitExceeded, match=r"No `iterations` is set.*Line 2: .*`raod`"):
        grow_roads(request, limits=Limits(max_modules=10_000))


def test_a_stifled_start_is_told_of_the_likely_causes():
    [in_degrees] = roads("axiom: road", size=[2, 2])["warnings"]
    [along] = roads("axiom: road", existing=[[[0, -280], [0, 280]]], start={"heading": 0})["warnings"]
    assert "metres" in in_degrees["hint"] and "`existing`" not in in_degrees["hint"]
    assert "`start.heading`" in along["hint"]


def test_a_misnamed_png_is_told_which_parts_take_one(client):
    answer = client.post("/v1/roads?library=grid", files={"heightmap": png_of([[0, 1], [1, 0]])})
    assert answer.is_client_error
    assert all(home in answer.json()["detail"] for home in ("`terrain.heightmap`", "`density.image`"))
