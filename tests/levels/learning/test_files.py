"""Examples in each kind of file, and levels back in that kind."""

import base64
import io
import json

import numpy as np
import pytest
import pytmx
from PIL import Image
from typer.testing import CliRunner

import bocage
from bocage.cli import app
from bocage.formats.editors.tiled_reading import read_tiled
from bocage.formats.png import encode_image
from tests.support.learnt import BUNDLED, bundled, dnas, export, generate, learn, windows_of
from tests.support.tiled_maps import tmj, tmx

CRYPTS = bundled("crypts")
FLIPPED_WALL = 2 | 1 << 31


def layers_of(level):
    """Floor and walls below, and things above, from a second tileset."""
    cells = np.array([[*row] for row in level.splitlines()])
    things = sum((cells == letter) * gid for gid, letter in enumerate("@KXe", 11))
    return np.array([np.where(cells == "#", FLIPPED_WALL, 1), things])


SETS = ((1, "ground.tsx"), (11, "things.tsx"))
MAPS = [tmx(layers_of(level), "zlib", tilesets=SETS) for level in CRYPTS]
LEGEND = {"2": "wall", "11": "start", "L1:12": "key", "13-13": "exit", "14": "enemy", "*": "floor"}


def stacked(layers):
    return [[*zip(*rows, strict=True)] for rows in zip(*np.asarray(layers).tolist(), strict=True)]


@pytest.mark.parametrize(
    "saved",
    [
        lambda levels: "\r\n\r\n".join(level.replace("\n", "\r\n") for level in levels).encode("utf-16"),
        lambda levels: "".join(f"; Made by Ann\nLevel {n}\n{level}\n\n\n" for n, level in enumerate(levels)),
        lambda levels: [f"\ufeff{level} \n" for level in levels],
        lambda levels: ["\n".join(map(",".join, level.splitlines())) for level in levels],
        lambda levels: [level.splitlines() for level in levels],
        lambda levels: [level.replace("\n", "/") for level in levels],
        lambda levels: ["data:text/plain;base64," + base64.b64encode(level.encode()).decode() for level in levels],
    ],
)
def test_text_gives_the_same_model_however_it_is_saved(saved):
    assert learn(saved(CRYPTS))["model"] == learn(CRYPTS)["model"]


def test_a_space_may_be_a_tile():
    spaced = [level.replace("#", " ") for level in CRYPTS]
    [level] = dnas(examples=spaced)
    assert level.startswith(" " * 28 + "\n")
    assert windows_of([level], 3) <= windows_of(spaced, 3)


@pytest.mark.parametrize(("form", "format"), [(tmx, "tmx"), (tmj, "tmj")])
def test_a_layered_map_comes_back_with_its_layers_tilesets_and_flips(form, format):
    examples = [form(layers_of(level), "gzip", infinite=True, tilesets=SETS) for level in CRYPTS]
    written = export(examples=examples, format=format, width=30, height=20, tile_counts={"11": 1}).decode()
    made = read_tiled(written, 1000)
    assert (made.layers, made.cells.shape, "things.tsx" in written) == (["L0", "L1"], (2, 20, 30), True)
    assert (made.cells == 11).sum() == 1
    assert windows_of([stacked(made.cells)], 3) <= windows_of([stacked(layers_of(level)) for level in CRYPTS], 3)


def test_maps_may_number_the_same_tilesets_differently():
    ground, things = layers_of(CRYPTS[1])
    other = tmj([ground + 20, np.where(things, things - 10, 0)], tilesets=((1, "../things.tsj"), (21, "ground.tsx")))
    assert dnas(examples=[MAPS[0], other]) == dnas(examples=MAPS[:2])


def test_a_map_is_filled_in_round_a_map_and_proved_through_a_legend():
    drawn = layers_of(CRYPTS[0])
    drawn[:, :, 9:] = 0
    fields = {"problem": "dungeon", "legend": LEGEND}
    written = export(examples=MAPS, fixed=tmx(drawn, tilesets=SETS), format="tmx", **fields).decode()
    assert np.array_equal(read_tiled(written, 1000).cells[:, :, :9], drawn[:, :, :9])
    assert bocage.solve_level(bocage.SolveRequest(dna=written, **fields))["status"] == "solved"


def test_evaluate_solve_and_render_read_a_map_as_they_read_its_text():
    for call, request in (
        (bocage.evaluate_level, bocage.EvaluateRequest),
        (bocage.solve_level, bocage.SolveRequest),
        (bocage.render_level, bocage.RenderRequest),
    ):
        assert call(request(problem="dungeon", dna=MAPS[0], legend=LEGEND)) == call(
            request(problem="dungeon", dna=CRYPTS[0])
        )
    with pytest.raises(bocage.InvalidField, match="Row 2, column 2: The tile `1` has no role"):
        bocage.evaluate_level(bocage.EvaluateRequest(problem="dungeon", dna=MAPS[0], legend={"2": "wall"}))


def test_a_maps_keys_and_doors_may_have_colours():
    legend = {"1": "start", "2": "key:red", "3": "door:red", "4": "door:blue", "5": "exit"}
    requests = (bocage.SolveRequest(problem="dungeon", dna=tmx([[[1, 2, door, 5]]]), legend=legend) for door in (3, 4))
    assert [bocage.solve_level(request)["status"] for request in requests] == ["solved", "unsolvable"]


@pytest.mark.parametrize("format", ["tmx", "tmj"])
@pytest.mark.parametrize("problem", ["dungeon", "platformer", "sokoban", "maze"])
def test_our_own_maps_are_read_back_with_no_legend(problem, format):
    [dna] = (each["example"] for each in bocage.list_problems()["problems"] if each["name"] == problem)
    written = bocage.render_level(bocage.RenderRequest(problem=problem, dna=dna, format=format, solution=True)).decode()
    ones, others = (bocage.evaluate_level(bocage.EvaluateRequest(problem=problem, dna=each)) for each in (dna, written))
    assert ones == others


def test_a_picture_gives_a_picture_in_its_colours():
    pixels = np.array([(9, 9, 9), (200, 0, 0), (0, 0, 250)], np.uint8)[layers_of(CRYPTS[0]).clip(max=2).sum(axis=0) - 1]
    picture = base64.b64encode(encode_image(Image.fromarray(pixels))).decode()
    made = Image.open(
        io.BytesIO(export(examples=picture, width=30, height=20, format="png", tile_counts={"#0000fa": 2}))
    )
    assert made.size == (30, 20)
    assert {colour: count for count, colour in made.convert("RGB").getcolors()}[0, 0, 250] == 2


def test_csv_gives_csv():
    numbers = [np.where(layers_of(level)[0] == 1, -1, 120) for level in CRYPTS]
    examples = ["\n".join(",".join(map(str, row)) for row in grid) for grid in numbers]
    as_saved = ["Cellar;;\r\n" + example.replace(",", ".0;").replace("-", "−") + "\r\n;;;" for example in examples]
    assert learn(as_saved)["model"] == learn(examples)["model"]
    made = np.loadtxt(io.BytesIO(export(examples=examples, format="csv")), int, delimiter=",")
    assert windows_of([made.tolist()], 3) <= windows_of([grid.tolist() for grid in numbers], 3)


def test_files_are_posted_as_a_form_or_as_the_body(client):
    wanted = learn(MAPS)["model"]
    form = client.post("/v1/levels/learn", files=[("examples", (f"{n}.tmx", text)) for n, text in enumerate(MAPS)])
    assert form.json()["model"] == wanted
    as_json = tmj(layers_of(CRYPTS[0]), tilesets=SETS)
    assert client.post("/v1/levels/generate?format=tmj", content=as_json).json()["width"] == 28
    query = {"problem": "dungeon", "legend": json.dumps(LEGEND)}
    assert client.post("/v1/levels/solve", params=query, content=as_json).json()["status"] == "solved"
    events = client.post("/v1/levels/generate", json={"model": wanted, "count": 2, "format": "events"}).text
    assert [line for line in events.splitlines() if line.startswith("event")] == ["event: progress"] * 2 + [
        "event: answer"
    ]


def test_the_commands_learn_generate_and_evolve(tmp_path):
    def ran(*words):
        return CliRunner().invoke(app, ["levels", *map(str, words)])

    model = tmp_path / "islands.model"
    assert ran("learn", BUNDLED / "islands.tmx", "-o", model).exit_code == 0
    assert (
        ran("generate", model, "-n", 2, "--width", 20, "--tiles", "boat=3", "-o", tmp_path / "new.tmx").exit_code == 0
    )
    for name in ("new-1.tmx", "new-2.tmx"):
        tiled = pytmx.TiledMap(str(tmp_path / name))
        assert [tiled.tiledgidmap.get(gid) for row in tiled.layers[1].data for gid in row].count(35) == 3
    assert ran("generate", "crypts", "--seed", 1).stdout == generate(examples=CRYPTS)["levels"][0]["dna"] + "\n"
    assert ran("evolve", "custom", "--model", model, "--population", 2).stdout.count("\n\n") == 1
    (tmp_path / "bad.txt").write_text("###\n##\n###\n###")
    assert "bad.txt`: Line 2" in ran("learn", "crypts", tmp_path / "bad.txt").stderr.replace("\n", "")
