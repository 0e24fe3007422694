import pytest
from PIL import Image

from scripts.gallery import FOLDER, read_manifest

MANIFEST = read_manifest()
SCREENSHOTS = "playground.jpg", "world-tab.jpg"
SIGNATURES = {"glb": b"glTF", "png": b"\x89PNG"}


def test_the_folder_holds_just_the_pictures_of_the_manifest_and_the_screenshots():
    pictures = [picture.file for picture in MANIFEST]
    assert {path.name for path in FOLDER.iterdir()} == {"manifest.toml", *SCREENSHOTS, *pictures}


def test_the_screenshots_are_small():
    assert all((FOLDER / name).stat().st_size < 200_000 for name in SCREENSHOTS)


def _case(picture):
    """Whole regions take many seconds."""
    is_slow = picture.job in ("worlds", "land") or picture.file == "country.jpg"
    return pytest.param(picture, id=picture.file, marks=[pytest.mark.sweeps] * is_slow)


@pytest.mark.parametrize("picture", [*map(_case, MANIFEST)])
def test_each_request_runs_and_each_picture_is_small(picture):
    for panel in picture.panels:
        assert "seed" in panel.request
        assert picture.answer(panel).startswith(SIGNATURES[panel.request["format"]])
    with Image.open(FOLDER / picture.file) as image:
        assert image.width // picture.panel_size[0] == picture.columns
    assert (FOLDER / picture.file).stat().st_size < 300_000
