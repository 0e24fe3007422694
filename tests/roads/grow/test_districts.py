"""Towns follow their density, reach all of their land, and cross their rivers."""

import numpy as np
import pytest
import shapely

from bocage import InvalidField
from tests.support.heightmaps import jacksboro, packed, png_of
from tests.support.roads import assert_sound, box, geojson, laid, lines, places, roads

TOWNS = ["grid", "radial", "organic", "suburb", "hillside", "metropolis"]
MAP = {"size": [2000, 2000]}
LAND = shapely.box(-1000, -1000, 1000, 1000)


def served(town, land):
    """The share of the land that is within 150 m of a road."""
    points = shapely.points(np.mgrid[-975:1000:50, -975:1000:50].reshape(2, -1).T)
    points = points[shapely.contains(land, points)]
    return shapely.dwithin(shapely.multilinestrings(lines(town)), points, 150).mean()


@pytest.mark.parametrize("name", TOWNS)
def test_every_library_town_is_built_where_people_live(name):
    west = np.tile([65_535] * 4 + [0] * 5, (2, 1))
    for side, image in ((-1, west), (1, west[:, ::-1])):
        x = places(roads(library=name, density={"image": png_of(image)}, **MAP))[:, 0] * side
        assert (x > 200).sum() > max(40, 3 * (x < -200).sum())
    everywhere = roads(library=name, density={"image": png_of([[65_535]])}, size=[900, 900])
    assert everywhere["edges"] == roads(library=name, size=[900, 900])["edges"]


@pytest.mark.parametrize("name", TOWNS)
def test_two_towns_in_open_country_are_both_built_and_are_joined(name):
    centres = [(-600, -500), (600, 550)]
    town = roads(library=name, density={"centers": [{"x": x, "y": y, "radius": 300} for x, y in centres]}, **MAP)
    assert min(served(town, shapely.Point(centre).buffer(250)) for centre in centres) > 0.6
    assert_sound(town, LAND)


def test_a_density_that_could_have_no_effect_or_would_be_misread_is_refused():
    with pytest.raises(InvalidField, match="`density`: The grammar never reads it"):
        roads("axiom: road", density={"centers": [{"x": 0, "y": 0}]})
    with pytest.raises(InvalidField, match=r"`density\.image`: Nobody"):
        roads(library="grid", density={"image": png_of([[0]])})
    with pytest.raises(InvalidField, match=r"`density\.encoding`"):
        roads(library="grid", density={"image": png_of(packed(np.array([[5, 90]]), "terrarium"), 8, 2)})


def test_a_census_grid_is_scaled_to_its_most_and_has_nobody_in_its_holes():
    census = b"ncols 2\nnrows 2\nnodata_value -1\n800 800\n-1 -1"
    assert laid(roads("axiom: road(100 * density(750))", density={"image": census})) == [(0, 0, 0, 75)]


@pytest.mark.parametrize("name", TOWNS)
@pytest.mark.parametrize("field", ["water", "no_build", "boundary"])
def test_each_island_is_built_on(name, field):
    islands = shapely.Point(-600, -550).buffer(380), shapely.Point(550, 600).buffer(380)
    land = shapely.union_all(islands)
    town = roads(library=name, **({field: land} if field == "boundary" else {field: LAND - land} | MAP))
    assert min(served(town, island) for island in islands) > 0.6


@pytest.mark.parametrize("name", TOWNS)
def test_both_banks_of_a_wide_river_are_built_on_and_its_bridges_cross_it(name):
    for seed, slant in enumerate([0.1, 0.5, 3]):
        river = shapely.LineString([(-2000, 200 - 2000 * slant), (2000, 200 + 2000 * slant)]).buffer(125)
        town = roads(library=name, seed=seed, water=[geojson(river)], **MAP)
        assert min(served(town, bank) for bank in (LAND - river).geoms) > 0.4
        assert 249.9 < shapely.length(shapely.intersection(lines(town), river)).max() < 250 * 1.45
        assert_sound(town, LAND - river)


@pytest.mark.parametrize(("heading", "is_laid"), [(0, True), (45, True), (60, False), (80, False)])
def test_a_bridge_does_not_run_along_its_river(heading, is_laid):
    town = roads("axiom: highway(200)", water=[box(-2000, 20, 2000, 60)], start={"x": 0, "y": 0, "heading": heading})
    assert bool(town["edges"]) == is_laid


def test_a_village_far_from_any_shore_is_not_copied_to_the_other_bank():
    town = roads("axiom: A\nA -> road [ + road ] [ - road ] B\nB -> +(180) road", water=[box(700, -2000, 900, 2000)])
    assert places(town)[:, 0].max() == 100


def test_a_town_on_a_stretched_heightmap_is_not_stifled_by_slopes_that_nobody_chose():
    hills = jacksboro().astype(int) * 70
    town = roads(library="hillside", terrain={"heightmap": png_of(hills)}, **MAP)
    assert served(town, LAND) > 0.6
    assert [warning["code"] for warning in town["warnings"]] == ["terrain-fitted"]
