"""Pictures, text and Tiled maps, as other programs read them."""

import io
from xml.etree import ElementTree

import pytest
import pytiled_parser
import pytmx
from PIL import Image

import bocage

DNA = "@O#X/KG.."
LEGEND = {"O": "enemy", "G": "enemy"}


def rendered(format, problem="dungeon", dna=DNA, **fields):
    fields = {"legend": LEGEND} | fields if dna == DNA else fields
    return bocage.render_level(bocage.RenderRequest(problem=problem, dna=dna, format=format, **fields))


def picture(format="png", *arguments, **fields):
    return Image.open(io.BytesIO(rendered(format, *arguments, **fields)))


@pytest.mark.parametrize("format", ["tmj", "tmx"])
def test_pytiled_parser_reads_back_the_letters_and_the_solution(format, tmp_path):
    (path := tmp_path / f"level.{format}").write_bytes(rendered(format, solution=True))
    tiled = pytiled_parser.parse_map(path)
    (cells, solution), tileset = tiled.layers, tiled.tilesets[1]
    assert "/".join("".join(tileset.tiles[gid - 1].properties["letter"] for gid in row) for row in cells.data) == DNA
    points = solution.tiled_objects[0].points
    assert (len(points), tuple(points[0]), tuple(points[-1])) == (6, (16, 16), (112, 16))
    assert picture("tileset").size == (tileset.image_width, tileset.image_height)


def test_pytmx_reads_each_tiles_role(tmp_path):
    (path := tmp_path / "level.tmx").write_bytes(rendered("tmx", solution=True))
    tiled = pytmx.TiledMap(str(path))
    assert [tiled.get_tile_properties(x, 0, 0)["type"] for x in range(4)] == ["start", "enemy", "wall", "exit"]


@pytest.mark.parametrize("problem", bocage.list_problems()["problems"], ids=lambda problem: problem["name"])
def test_every_problem_is_drawn_and_no_two_of_its_tiles_look_alike(problem):
    level = problem["name"], problem["example"]
    options = {"alphabet": "ab"} if problem["name"] == "custom" else {}
    svg = ElementTree.fromstring(rendered("svg", *level, options=options, solution=problem["solver"]))
    plain = picture("png", *level, options=options)
    assert plain.size == (int(svg.get("width")), int(svg.get("height")))
    if problem["solver"]:
        assert picture("png", *level, solution=True).tobytes() != plain.tobytes()
    if problem["name"] in ("sticks", "track", "siege", "mission"):
        with pytest.raises(bocage.BocageError, match="is not made of tiles"):
            rendered("tileset", *level)
        return
    sheet = picture("tileset", *level, options=options)
    count = len(problem["tiles"]) if problem["name"] == "sokoban" else sheet.width // 32
    assert len({sheet.crop((32 * x, 0, 32 * x + 32, 32)).tobytes() for x in range(count)}) == count


def test_text_marks_the_floor_that_the_solution_crosses():
    assert rendered("text", solution=True).decode() == "@O#X\nKG··\n"
