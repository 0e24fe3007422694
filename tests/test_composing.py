"""One generator inside another, with no request: a town with a tree in each of its blocks."""

import shapely

from bocage.core.context import Context
from bocage.formats.glb import encode_glb
from bocage.geometry.scene import Node, Transform
from bocage.language.library import Library
from bocage.roads import generate as roads
from bocage.trees import generate as trees
from tests.support.meshes import document_of


def test_a_town_has_a_tree_in_each_block_and_each_tree_can_be_made_alone():
    library, context = Library(), Context.root(seed=1)
    site = roads.TownSite(boundary=shapely.box(-300, -300, 300, 300))
    town = roads.generate(roads.TownSpec(library.files("organic"), site), context.child("town"))
    oak = trees.generate(trees.TreeSpec(library.files("oak")), context.child("oak")).scene(context.limits)

    def plant(number):
        uniform = context.child("block", number).randomness.uniform
        spot = town.blocks.polygons[number].point_on_surface()
        reach = town.blocks.polygons[number].boundary.distance(spot) / 2
        x, y = spot.x + uniform(-reach, reach, b"x"), spot.y + uniform(-reach, reach, b"y")
        place = Transform.on_map(x, y, turn=uniform(0, 360, b"turn"), scale=uniform(0.8, 1.3, b"size"))
        return Node(f"oak {number}", children=[oak], transform=place)

    def written(numbers):
        glb = document_of(encode_glb(Node("town", children=[town.scene(context.limits), *map(plant, numbers)])))
        places = [(n["translation"], n["rotation"], n["scale"]) for n in glb["nodes"] if n["name"].startswith("oak ")]
        return glb["meshes"], places

    meshes, places = written(range(len(town.blocks.polygons)))
    assert len({scale[0] for _, _, scale in places}) == len(town.blocks.polygons) > 5
    assert shapely.contains_xy(town.blocks.polygons, [(x, -z) for (x, _, z), _, _ in places]).all()
    assert len(written([])[0]) < len(meshes) == len(written([0])[0])
    assert written(range(1, len(town.blocks.polygons))) == (meshes, places[1:])
