"""Our maps, drawn by Tiled's own `tmxrasterizer`, show the level."""

import io
import os
import subprocess

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import bocage
from bocage.cli import app
from tests.levels import checkers

pytestmark = pytest.mark.engines

EXAMPLES = {problem["name"]: problem["example"] for problem in bocage.list_problems()["problems"]}
QUEENS = "\n".join(("." * (int(column) - 1) + "Q").ljust(8, ".") for column in EXAMPLES["queens"].split())
ROWS = EXAMPLES | {"course": checkers.course_level(EXAMPLES["course"]), "queens": QUEENS}
SIDE = 16


def rasterized(folder, problem, dna, format, *flags, side=SIDE):
    """(rows, columns, side, side, RGBA)"""
    map_file, picture = folder / f"level.{format}", folder / "level.png"
    words = ["levels", "render", problem, "-", "--tile-size", str(side), "-o", str(map_file), *flags]
    assert CliRunner().invoke(app, words, input=dna).exit_code == 0
    subprocess.run(
        ["tmxrasterizer", "--no-smoothing", map_file, picture],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        check=True,
        timeout=60,
    )
    return tiles_of(picture, side)


def tiles_of(picture, side=SIDE):
    pixels = np.asarray(Image.open(picture).convert("RGBA"))
    return pixels.reshape(len(pixels) // side, side, -1, side, 4).swapaxes(1, 2)


def assert_shows(tiles, rows):
    """Two cells look alike just when they have the same letter."""
    assert tiles.shape[:2] == (len(rows), len(rows[0]))
    pairs = {(letter, tiles[y, x].tobytes()) for y, row in enumerate(rows) for x, letter in enumerate(row)}
    assert len(pairs) == len({letter for letter, _ in pairs}) == len({look for _, look in pairs})


@pytest.mark.parametrize("format", ["tmx", "tmj"])
@pytest.mark.parametrize("problem", ["maze", "dungeon", "sokoban", "platformer", "course", "queens", "connect"])
def test_tiled_draws_each_cell_with_the_tile_of_its_letter(tmp_path, problem, format):
    tiles, rows = rasterized(tmp_path, problem, EXAMPLES[problem], format), ROWS[problem].split("\n")
    assert_shows(tiles, rows)
    assert (tiles[..., 3] == 255).all()


@pytest.mark.parametrize("format", ["tmx", "tmj"])
def test_tiled_draws_a_dungeon_in_the_colours_of_our_own_picture(tmp_path, format):
    dna = "@.W<X/K.&.e"
    legend = {"W": "wall", "<": "door", "&": "treasure"}
    tiles = rasterized(
        tmp_path, "dungeon", dna, format, *(f"--set=legend.{one}={role}" for one, role in legend.items())
    )
    ours = bocage.render_level(bocage.RenderRequest(problem="dungeon", dna=dna, legend=legend, tile_size=SIDE))
    pixels = np.asarray(Image.open(io.BytesIO(ours)).convert("RGBA"), int)
    top, left = (len(pixels) - 2 * SIDE) // 2, (pixels.shape[1] - 5 * SIDE) // 2
    centres = pixels[top + SIDE // 2 :: SIDE, left + SIDE // 2 :: SIDE][:2, :5]
    assert np.abs(tiles[:, :, SIDE // 2, SIDE // 2] - centres).max() < 24


@pytest.mark.parametrize("format", ["tmx", "tmj"])
def test_tiled_draws_the_solution_over_just_the_cells_that_it_passes(tmp_path, format):
    dna = "@.#../#.#.#/K...X"
    plain, solved = (rasterized(tmp_path, "dungeon", dna, format, *flags, side=32) for flags in ([], ["--solution"]))
    marked = {(int(x), int(y)) for y, x in np.argwhere((plain != solved).any(axis=(2, 3, 4)))}
    assert marked == {(0, 0), (1, 0), (1, 1), (1, 2), (0, 2), (2, 2), (3, 2), (4, 2)}


def test_a_second_map_in_the_folder_is_right_at_another_size(tmp_path):
    for side in (32, 8):
        assert_shows(rasterized(tmp_path, "maze", EXAMPLES["maze"], "tmx", side=side), ROWS["maze"].split("\n"))
