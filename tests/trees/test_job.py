"""The trees job: its answer, and the three ways to reach it."""

import io
import re
from collections import defaultdict
from contextlib import chdir

import numpy as np
import pytest
import shapely
import trimesh
from pydantic import ConfigDict, TypeAdapter
from typer.testing import CliRunner

import bocage
from bocage.cli import app
from tests.support.growth import box, column, request, tree
from tests.support.meshes import loaded, primitives_of

BUSH = """let age = 4 in 1..9
axiom: trunk(1, 0.3) A(age)
A(n > 0) -> /(random(0, 360)) [ &(35) branch(n / 4, n / 20) A(n - 1) ] ' branch(n / 3, n / 16) A(n - 1)
A(n) = false -> leaf { f(0.1) + f(0.1) + f(0.1) }
"""
WEED = "iterations: 4\nF -> F[+F]F"


def test_the_answer_has_the_published_shape_and_no_more():
    answer = tree(BUSH)
    schema = TypeAdapter(list[bocage.TreesAnswer], config=ConfigDict(extra="forbid", strict=True))
    assert schema.validate_python([answer]) == [answer]
    assert all(answer[part] for part in ("segments", "leaves", "polygons"))


@pytest.mark.parametrize("seed", range(5))
def test_segments_join_their_parents_and_narrow_to_the_thickest_child(seed):
    segments = tree(BUSH, seed=seed)["segments"]
    for number, segment in enumerate(segments):
        children = [one for one in segments if one["parent"] == number]
        assert segment["parent"] < number
        assert all(child["start"] == segment["end"] for child in children)
        assert 0 < segment["end_radius"] <= segment["start_radius"]
        assert not children or segment["end_radius"] == max(child["start_radius"] for child in children)


def test_a_segment_does_not_narrow_to_a_child_that_starts_elsewhere():
    first, second = tree("axiom: !(1) F f !(0.1) F")["segments"]
    assert (first["end_radius"], second["parent"]) == (0.5, 0)


@pytest.mark.parametrize("grammar", [BUSH, "axiom: F", "axiom: F[+F]-F"])
def test_the_bounds_and_the_footprint_hold_the_whole_plant(grammar):
    answer = tree(grammar)
    points = np.array([one["end"] for one in answer["segments"]] + [one["position"] for one in answer["leaves"]])
    footprint = shapely.Polygon(answer["footprint"])
    assert ((answer["bounds"]["min"] <= points) & (points <= answer["bounds"]["max"])).all()
    assert footprint.is_valid
    assert shapely.dwithin(footprint, shapely.points(points[:, ::2]), 1e-8).all()
    assert tree("axiom: F", obstacles=[{"prism": {"outline": answer["footprint"], "bottom": 0, "top": 1}}])


def test_the_seed_and_the_key_decide_the_tree():
    def shape(**fields):
        return column(tree(BUSH, **fields)["segments"], "end").tobytes()

    drawn = tree(BUSH, seed=None)
    assert tree(BUSH, seed=drawn["seed"]) == drawn
    assert len({shape(seed=1), shape(seed=2), shape(seed=1, key="a")}) == 3


def test_one_segment_and_one_leaf_are_a_capped_tube_and_a_leaf_in_the_file():
    file = bocage.export_tree(request("axiom: trunk(1, 0.2) leaf(0.5)", format="glb"))
    meshes = list(trimesh.load(io.BytesIO(file), file_type="glb").geometry.values())
    for mesh in meshes:
        mesh.merge_vertices(merge_tex=True, merge_norm=True)
    assert any(mesh.is_watertight and mesh.volume == pytest.approx(np.pi * 0.01, rel=0.3) for mesh in meshes)
    assert any(mesh.bounds[1][1] > 1.4 for mesh in meshes)


@pytest.mark.parametrize("format", ["json", "glb", "obj", "svg", "png"])
def test_http_gives_the_bytes_that_python_does(client, format):
    fields = {"seed": 3, "params": {"age": 3}, "obstacles": [box([0.5, 0, -9], [9, 9, 9])], "format": format}
    answer = client.post("/v1/trees", json={"grammar": BUSH, **fields})
    assert answer.content == bocage.export_tree(request(BUSH, **fields))
    assert answer.headers["x-seed"] == "3"


def test_a_file_and_a_query_are_a_request_too(client):
    query = {"seed": 3, "at": "0,-1,0", "inside": '[{"sphere": {"center": [0, 0, 0], "radius": 3}}]'}
    expected = tree(BUSH, seed=3, at=[0, -1, 0], inside=[{"sphere": {"center": [0, 0, 0], "radius": 3}}])
    assert client.post("/v1/trees", params=query, content=BUSH).json() == expected
    assert client.post("/v1/trees?iterations=1", content="F -> F+F", headers={"Accept": "text/plain"}).text == "F+F"


def test_a_library_tree_can_be_cached(client):
    name = next(one["name"] for one in client.get("/v1/grammars").json()["grammars"] if one["kind"] == "tree")
    first = client.get(f"/v1/trees/{name}?seed=1")
    assert first.json() == bocage.grow_tree(bocage.TreesRequest(library=name, seed=1))
    assert client.get(f"/v1/trees/{name}?seed=1", headers={"If-None-Match": first.headers["etag"]}).status_code == 304


@pytest.mark.parametrize("rule", ["A -> F[+A", "A -> A(1, 2)", "A -> F(9^9^9^9)"])
def test_a_bad_grammar_is_a_422_with_its_line(client, rule):
    answer = client.post("/v1/trees", content=f"axiom: A\n{rule}")
    assert (answer.status_code, answer.json()["diagnostics"][0]["line"]) == (422, 2)


def test_too_many_iterations_are_a_422_with_the_number_that_would_fit(client):
    answer = client.post("/v1/trees?iterations=500", content="F -> F[+F]F")
    assert (answer.status_code, answer.json()["limit"], answer.json()["iterations_that_fit"]) == (
        422,
        "max_modules",
        12,
    )


def test_endless_growth_is_refused_with_its_likely_causes(client):
    detail = client.post("/v1/trees", content="T -> Trunk(2, 0.3) leaf").json()["detail"]
    assert "No `iterations` is set" in detail
    assert "Did you mean `trunk`?" in detail
    assert "is set" not in client.post("/v1/trees?iterations=500", content="F -> F[+F]F").json()["detail"]


@pytest.mark.parametrize("format", ["glb", "obj", "svg", "png"])
def test_a_mesh_or_a_picture_warns_when_it_scales_widths_down(client, format):
    def warnings(width):
        return client.post(f"/v1/trees?format={format}", content=f"ω: F\nwidth: {width}\n{WEED}").headers["x-warnings"]

    assert (warnings(0.1), warnings(50)) == ("0", "1")


def test_the_command_says_that_it_scaled_widths_down_and_the_json_has_no_cause_to(tmp_path):
    grammar = f"ω: F\nwidth: 50\n{WEED}"
    run = CliRunner().invoke(app, ["trees", "-", "-o", str(tmp_path / "weed.svg")], input=grammar)
    assert "widths-scaled" in run.stderr
    assert tree(grammar)["warnings"] == []


def test_the_command_writes_the_format_that_the_extension_names(tmp_path):
    (tmp_path / "bush.grammar").write_text(BUSH)
    with chdir(tmp_path):
        CliRunner().invoke(app, ["trees", "bush.grammar", "--seed", "3", "-p", "age=2", "-o", "bush.glb"])
    assert (tmp_path / "bush.glb").read_bytes() == bocage.export_tree(
        request(BUSH, seed=3, params={"age": 2}, format="glb")
    )


def test_outside_a_books_notation_a_width_is_in_metres_in_every_format():
    stump = "axiom: !(1.2) F(0.05) A(39)\nA(n > 0) -> F(0.05) A(n - 1)"
    bark = primitives_of(bocage.export_tree(request(stump, format="glb")))["tree_LOD0", "bark"]["POSITION"]
    assert 2 * np.hypot(bark[:, 0], bark[:, 2]).max() == pytest.approx(1.2)
    assert 2 * tree(stump)["segments"][0]["start_radius"] == 1.2


def test_a_viewer_shows_one_level_of_detail_and_the_others_are_in_the_file():
    glb = bocage.export_tree(bocage.TreesRequest(library="bush", seed=1, format="glb", lods=3))
    scene = loaded(glb)
    heights = defaultdict(float)
    for node in scene.graph.nodes_geometry:
        transform, name = scene.graph[node]
        level = re.match(r"tree_[a-zA-Z]+\d?", name)[0]
        heights[level] = max(heights[level], scene.geometry[name].copy().apply_transform(transform).extents[1])
    assert heights["tree_LOD0"] > 1 and 0 < max(heights["tree_LOD1"], heights["tree_LOD2"]) < 0.001
    with pytest.raises(ValueError, match="every level at once"):
        bocage.TreesRequest(library="bush", format="obj", lods=2)
