"""Each field of a roads or a terrain request changes the answer. A field that is not listed here fails the test."""

from functools import reduce

import numpy as np
import pytest
from pydantic import BaseModel

from bocage import BocageError, Library, RoadsRequest, TerrainRequest, export_roads
from bocage.jobs.maps.terrain import respond
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas import roads, terrain
from tests.support.heightmaps import jacksboro, packed, png_of
from tests.support.roads import box

HILLS = jacksboro()[:12, :12].astype(int)
RAW, TILE = (HILLS * 60).astype("<u2").tobytes(), png_of(packed(HILLS, "terrarium"), 8, 2)
HGT = (HILLS // 10).astype(">i2").tobytes()
NOT_CONTENT = {"limits", "format", "grammar_sha256"}
MESHES, MAPS = ["json", "glb", "obj"], ["svg", "png"]

# A field's other value, and the formats that must show it if not all.
GROUND = {
    "heightmap": (RAW[::-1][1:] + b"\0",),
    "encoding": ("r16-be",),
    "columns": (9,),
    "min_height": (20,),
    "max_height": (40,),
    "cell_size": (70,),
    "latitude": (50,),
    "center": ([30, 30], MESHES),
    "max_error": (0.01, MESHES),
}
TOWN = {
    "grammar": ("axiom: road(10 + density(0))",),
    "library": ("radial",),
    "params": ({"block": 70},),
    "seed": (2,),
    "key": ("other",),
    "size": ([300, 400],),
    "boundary": (box(-150, -200, 150, 200),),
    "start.x": (20,),
    "start.y": (20,),
    "start.heading": (30,),
    "water": ([box(50, -300, 120, 300)],),
    "no_build": ([box(50, 50, 150, 150)],),
    "density.centers.x": (500,),
    "density.centers.y": (500,),
    "density.centers.radius": (100,),
    "density.centers.weight": (0.2,),
    "density.image": (png_of([[0, 65_535]]),),
    "density.encoding": ("r16-be",),
    "density.columns": (2,),
    "existing": ([[[-200, 40], [200, 70]]],),
    "max_segments": (9,),
    "loops.enabled": (False,),
    "loops.detour": (1.1,),
    "loops.max_length": (20,),
    "lots.enabled": (False,),
    "lots.area": (900,),
    "lots.roadside": (True,),
    "buildings.enabled": (False, roads.FORMATS),
    "buildings.grammar": ("building : x > 0 -> barn", roads.FORMATS),
    "buildings.library": ("huts", ["json"]),
    "buildings.params": ({"era": "modern"}, ["json", "glb"]),
    "buildings.plain": (True, ["glb"]),
    "land": ({"shape": "hills", "cell_size": 20},),
    "connect": ([[-150, 0], [150, 90]],),
    "lonlat": ([20, 10], ["geojson", "graphml", "osm"]),
    "units": ("degrees",),
    "show_loops": (True, MAPS),
    "with_ground": (True, ["glb"]),
    "typed": (True, ["graphml"]),
} | {f"terrain.{name}": (values[0], ["json", "glb", "osm"]) for name, values in GROUND.items()}


def paths(model):
    def models(annotation):
        is_model = isinstance(annotation, type) and issubclass(annotation, BaseModel)
        return (
            [annotation]
            if is_model
            else [each for part in getattr(annotation, "__args__", ()) for each in models(part)]
        )

    for name, field in model.model_fields.items():
        inner = [each for each in models(field.annotation) if each.__module__ in (roads.__name__, terrain.__name__)]
        yield from (f"{name}.{path}" for path in paths(inner[0])) if inner else {name} - NOT_CONTENT


def changed(fields, path, value):
    *owners, name = path.split(".")
    owner = reduce(lambda within, name: within[name], owners, fields)
    (owner[0] if isinstance(owner, list) else owner)[name] = value
    return fields


def ground(path):
    return {"cell_size": 50} | (
        {"heightmap": HGT, "encoding": "hgt"} if path.endswith("latitude") else {"heightmap": RAW}
    )


def town(path):
    people = (
        np.array([[9, 9, 9], [65_000, 65_000, 9], [65_000, 65_000, 65_000]], "<u2").repeat(2, 0).repeat(2, 1) & 0xFF00
    )
    is_image = path.startswith("density.") and "centers" not in path
    return {
        "library": None if path == "grammar" else "organic",
        "grammar": "axiom: road(20 + density(0))" if path == "grammar" else None,
        "seed": 1,
        "size": None if path == "boundary" else [450, 450],
        "start": {"x": 0, "y": 0},
        "density": {"image": people.tobytes()} if is_image else {"centers": [{"x": 0, "y": 0, "radius": 300}]},
        "terrain": ground(path) if path.startswith("terrain.") else None,
        "loops": {"detour": 2},
        "lots": {"area": 2000} if path.startswith("lots.") else None,
        "buildings": {} if path.startswith("buildings.") else None,
        "lonlat": [0.001, 0.001],
    }


@pytest.mark.parametrize("path", [*paths(TerrainRequest)])
def test_a_terrain_honours(path):
    value, formats = (*GROUND[path], terrain.FORMATS)[:2]
    for format in formats:
        one, other = (
            TerrainRequest(**each, format=format) for each in (ground(path), changed(ground(path), path, value))
        )
        assert respond(prepare(one)).body != respond(prepare(other)).body, format


@pytest.mark.parametrize("path", [*paths(RoadsRequest)])
def test_a_town_honours(path, tmp_path):
    (tmp_path / "huts.grammar").write_text("building -> hut")
    library = Library([tmp_path])
    value, formats = (*TOWN[path], roads.FORMATS if path.startswith("lots.") else ["graphml"])[:2]
    for format in formats:
        one, other = (RoadsRequest(**each, format=format) for each in (town(path), changed(town(path), path, value)))
        assert export_roads(one, library=library) != export_roads(other, library=library), format


def test_defaults_that_are_spelt_out_and_the_options_of_other_formats_change_nothing():
    plain = RoadsRequest(library="grid", seed=1, size=[400, 400], terrain={"heightmap": TILE, "encoding": "terrarium"})
    spelt = plain.model_dump() | {"show_loops": True, "with_ground": True, "typed": True, "lonlat": [20, 10]}
    assert export_roads(RoadsRequest(**spelt)) == export_roads(plain)


def test_the_reach_of_loops_is_refused_where_there_are_none():
    with pytest.raises(BocageError, match=r"`loops\.max_length`"):
        export_roads(RoadsRequest(grammar="loops: 0\naxiom: road", loops={"max_length": 50}))
