import io
import json

import numpy as np
import pytest
import trimesh

from tests.playground.canvases import difference, readings, seen, share_of

pytestmark = pytest.mark.browser

FORK = """kind: tree
axiom: trunk(2, 0.3) Limb(4)
Limb(n > 0) -> /(90) [ +(35) branch(1, 0.1) Limb(n - 1) ] [ -(35) branch(1, 0.1) Limb(n - 1) ]
Limb(n) -> leaf(0.6)
"""
BOOK = "n=5, δ=25.7°\nF\nF → F[+F]F[-F]F\n"


@pytest.fixture
def trees(playground):
    """A small tree, as an oak is slow to draw without a graphics card."""
    return playground.open_with("trees", source=FORK)


def skeleton(trees):
    return json.loads(trees.download("JSON skeleton"))


def farthest_east(tree):
    return max(segment["end"][0] for segment in tree["segments"])


def is_leaf_green(red, green, blue):
    return (green > red + 25) & (green > blue + 50)


def test_a_designer_edits_mends_downloads_and_shares_a_tree(playground):
    trees = playground.open("trees")
    oak = seen(trees)
    assert share_of(oak, is_leaf_green) > 0.1

    trees.write(FORK.replace("Limb(4)", "Limb(4"))
    assert trees.diagnostics.count() == 1
    assert "last good result" in trees.banner.inner_text()
    assert trees.is_stale

    trees.write(FORK)
    assert trees.diagnostics.count() == 0
    assert difference(oak, seen(trees)) > 0.1
    figures = readings(trees, Segments="31")
    assert figures["Leaves"] == "16"
    meshes = trimesh.load(io.BytesIO(glb := trees.download("glTF mesh")), file_type="glb").geometry
    assert int(figures["Triangles"]) == sum(len(mesh.faces) for name, mesh in meshes.items() if "LOD0" in name)

    other = trees.afresh(trees.link())
    assert other.editor.input_value() == FORK
    assert other.download("glTF mesh") == glb


def test_the_starter_has_no_mistake_and_gives_a_tree_in_leaf(trees):
    trees.press("New")
    trees.bench.get_by_label("forks", exact=True).press("Home")
    readings(trees, Segments="3", Leaves="6")
    assert trees.diagnostics.count() == 0


def test_every_format_is_a_download(trees):
    trees.write(BOOK.replace("n=5", "n=1"))
    assert trees.download("String of a plain L-system").strip() == b"F[+F]F[-F]F"
    assert len(skeleton(trees)["segments"]) == 5
    assert trees.download("glTF mesh").startswith(b"glTF")
    assert trees.download("PNG picture").startswith(b"\x89PNG")
    assert b"<svg" in trees.download("SVG picture")
    assert b"\nf " in trees.download("OBJ mesh")


def test_the_camera_holds_still_through_an_edit_and_the_keyboard_moves_it(trees):
    trees.write(FORK.replace("trunk(2", "trunk(4")).write(FORK)
    trees.press("Fit to the view")
    fitted = seen(trees)
    canvas = trees.stage.get_by_label("The tree", exact=True)
    for key in ("ArrowLeft", "ArrowUp", "+"):
        canvas.press(key)
    moved = seen(trees)
    assert difference(fitted, moved) > 0.02

    trees.write(FORK.replace("trunk(2", "trunk(3")).write(FORK)
    assert difference(moved, seen(trees)) == 0
    canvas.press("Home")
    assert difference(fitted, seen(trees)) == 0


def test_the_slider_goes_back_through_the_generations_and_a_link_keeps_its_place(playground):
    trees = playground.open_with("trees", source=BOOK)
    readings(trees, Segments="3,125")
    slider = trees.stage.get_by_label("Generation", exact=True)
    assert slider.input_value() == "5"
    slider.press("ArrowLeft")
    slider.press("ArrowLeft")
    readings(trees, Segments="125")

    other = trees.afresh(trees.link())
    readings(other, Segments="125")
    other.stage.locator('[type="range"][max="5"]').press("End")
    readings(other, Segments="3,125")


def test_an_l_system_that_never_ends_is_stopped_at_a_modest_generation(playground):
    trees = playground.open_with("trees", source="variables : F\nstart : F\nrules : (F → F+F-F-F+F)")
    trees.banner.get_by_role("button", name="Add angle: 90").click()
    readings(trees, Segments="3,125")
    slider = trees.settle().stage.get_by_label("Generation", exact=True)
    assert slider.input_value() == "5"
    assert "stopped at generation 5" in trees.banner.inner_text()
    assert len(skeleton(trees)["segments"]) == 3125
    assert '"iterations":5' in trees.curl("PNG picture")
    slider.press("ArrowRight")
    readings(trees, Segments="15,625")

    trees.settle().press("Add iterations: 6").settle()
    assert ("iterations: 6" in trees.editor.input_value(), trees.banner.inner_text()) == (True, "")
    readings(trees, Segments="15,625")
    assert "keeps growing" in trees.press("Undo").settle().banner.inner_text()
    assert trees.press("Dismiss").banner.inner_text() == ""


def test_a_generation_gives_way_to_the_grammars_own_and_a_wall_stays_with_its_tree(playground):
    wall = {"distance": 1, "height": 4, "length": 4}
    trees = playground.open_with("trees", source=FORK, options={"generation": 4, "wall": wall})
    assert trees.write(FORK + "iterations: 2\n").value("Generation") == "2"
    assert trees.control("Wall").is_checked()

    trees.enter("Generation, exactly", 1).write(BOOK)
    readings(trees, Segments="3,125")
    assert (trees.value("Generation"), trees.control("Wall").is_checked()) == ("5", False)
    assert (trees.press("Undo").settle().value("Generation"), trees.control("Wall").is_checked()) == ("1", True)


def test_a_length_beyond_the_slider_is_the_one_that_is_used(playground):
    trees = playground.open_with("trees", source=FORK, options={"wall": {"distance": 1, "height": 4, "length": 4}})
    assert '"min":[1,0,-30]' in trees.enter("Length, exactly", 60).curl("glTF mesh")
    assert (trees.value("Length"), trees.value("Length, exactly")) == ("60", "60")


def test_the_camera_backs_away_from_a_tree_that_grows(trees):
    trees.control("The tree").press("ArrowLeft")
    leaves = is_leaf_green(*seen(trees.write(FORK.replace("trunk(2", "trunk(5"))).transpose(2, 0, 1))
    assert leaves.any()
    assert not leaves[:4].any()


def test_a_flat_plant_stands_out_in_the_dark(playground):
    playground.page.emulate_media(color_scheme="dark")
    brightness = seen(playground.open_with("trees", source=BOOK)).mean(axis=2)[:250]
    assert np.median(brightness) - brightness.min() > 70


def test_a_plant_from_a_book_fills_the_view_though_its_lines_are_thinner_than_a_pixel(playground):
    trees = playground.open_with("trees", source=BOOK)
    wood = (seen(trees) < 150).all(axis=2)
    rows = wood.any(axis=1)
    assert rows.mean() > 0.8


def test_the_tree_keeps_behind_a_wall_that_is_moved_by_keyboard_and_by_dragging(playground):
    trees = playground.open_with("trees", source=FORK.replace("Limb(4)", "Limb(6)"))
    free = farthest_east(skeleton(trees))
    trees.stage.get_by_label("Wall", exact=True).check()
    trees.bench.get_by_label("Height", exact=True).press("End")
    distance = trees.bench.get_by_label("Distance", exact=True)
    first = float(distance.input_value())
    distance.press("PageUp")
    stepped = float(distance.input_value())
    assert first < stepped < free
    trees.settle()

    view = trees.stage.locator("canvas").bounding_box()
    y = view["y"] + view["height"] / 2
    for x in range(int(view["x"] + view["width"] / 2), int(view["x"] + view["width"]), 10):
        trees.page.mouse.move(x, y)
        if trees.stage.locator("canvas.can-grab").count():
            break
    trees.page.mouse.down()
    trees.page.mouse.move(x - 60, y, steps=2)
    trees.page.mouse.up()
    dragged = float(distance.input_value())
    assert 0 < dragged < stepped - 0.2

    trees.bench.get_by_label("Length", exact=True).press("End")
    walled = skeleton(trees.settle())
    assert farthest_east(walled) < dragged
    assert walled["stats"]["blocked"] > 0
    assert skeleton(trees.afresh(trees.link())) == walled


def test_a_triangle_budget_holds_in_the_view(playground):
    trees = playground.open("trees")
    trees.bench.get_by_label("Triangles", exact=True).select_option("At most 800")
    assert 400 < int(readings(trees.settle())["Triangles"]) <= 800


def test_the_contact_sheet_has_a_picture_for_each_seed(trees):
    trees.press("Contact sheet")
    trees.page.locator(".sheet .tile img").nth(11).wait_for()
    trees.press("Seed 9").settle()
    assert skeleton(trees)["seed"] == 9


def test_without_webgl_the_service_draws_the_tree(playground):
    playground.context.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    trees = playground.open("trees")
    assert trees.stage.get_by_role("img", name="The tree").evaluate("image => image.naturalWidth") == 800
    trees.write(FORK)
    readings(trees, Segments="31")
    assert trees.stage.get_by_role("img", name="The tree").count() == 1
