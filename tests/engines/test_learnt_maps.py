"""Tiled's own `tmxrasterizer` draws a learnt map as we do."""

import io
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from tests.support.corpus import corpus
from tests.support.learnt import BUNDLED, export

pytestmark = pytest.mark.engines

PICTURES = {
    "desert": ("tmw_desert_spacing.png", (265, 199)),
    "sewers": ("sewer_tileset.png", (192, 217)),
    "islands": ("islands.png", (128, 80)),
}


@pytest.mark.parametrize("name", PICTURES)
def test_tiled_draws_a_learnt_map_in_its_own_tiles(tmp_path, name):
    """The samples come without their pictures, so noise stands in."""
    folder, (picture, size) = BUNDLED if name == "islands" else corpus("data", "tiled"), PICTURES[name]
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    tmp_path.chmod(0o700)
    Image.fromarray(np.random.default_rng(1).integers(250, size=(*size[::-1], 3), dtype=np.uint8)).save(
        tmp_path / picture
    )
    fields = {"examples": [(folder / f"{name}.tmx").read_bytes()], "width": 48, "height": 48}
    (tmp_path / "new.tmx").write_bytes(export(**fields, format="tmx"))
    command = ["tmxrasterizer", "--no-smoothing", tmp_path / "new.tmx", tmp_path / "new.png"]
    subprocess.run(command, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, check=True, timeout=60)

    ours = Image.open(io.BytesIO(export(**fields, format="png", tileset_images=[(tmp_path / picture).read_bytes()])))
    theirs = np.asarray(Image.open(tmp_path / "new.png").convert("RGBA"), int)
    assert theirs[..., 3].any()
    assert np.abs(np.asarray(ours, int) - theirs).max() <= 3
