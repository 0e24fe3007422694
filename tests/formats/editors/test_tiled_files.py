import numpy as np
import pytest
import pytmx

from bocage.formats.editors.maps import MapError, MapObject
from bocage.formats.editors.tiled_reading import read_tiled
from bocage.formats.editors.tiled_rewriting import rewrite_tmj, rewrite_tmx
from tests.support.corpus import corpus
from tests.support.tiled_maps import STORAGES, tmj, tmx

LAYERS = np.random.default_rng(1).choice([1, 2, 7, 3 | 1 << 31, 4 | 3 << 29], (3, 9, 20)).astype(np.uint32)
LAYERS[1:, ::2] = 0
FORMS = [(tmx, "xml"), *((form, storage) for form in (tmx, tmj) for storage in STORAGES)]


@pytest.mark.parametrize("infinite", [False, True])
@pytest.mark.parametrize(("form", "storage"), FORMS)
def test_every_form_of_a_map_gives_the_same_cells_and_takes_new_ones(form, storage, infinite):
    text = form(LAYERS, storage, infinite)
    read = read_tiled(text, 1000)
    assert np.array_equal(read.cells, LAYERS)
    assert read.layers == ["L0", "L1", "L2"]
    again = read_tiled((rewrite_tmx if form is tmx else rewrite_tmj)(text, LAYERS[:, :4, :5]), 1000)
    assert np.array_equal(again.cells, LAYERS[:, :4, :5])
    assert (again.layers, again.tilesets) == (read.layers, read.tilesets)


@pytest.mark.parametrize("name", ["desert", "sewers", "isometric_grass_and_water"])
def test_tileds_own_maps_are_read_as_pytmx_reads_them(name):
    path = corpus("data", "tiled", f"{name}.tmx")
    theirs = pytmx.TiledMap(str(path))
    gids = [[[theirs.tiledgidmap.get(gid, 0) for gid in row] for row in layer.data] for layer in theirs.layers]
    assert read_tiled(path.read_text(), 10_000).cells.tolist() == gids


def test_objects_are_found_in_their_cells():
    things = '<object name="a" type="key" x="17" y="9"/><object class="door" gid="1" x="8" y="8" width="8" height="8"/>'
    text = tmx(LAYERS, more=f"<objectgroup>{things}</objectgroup>")
    assert read_tiled(text, 1000).objects == [MapObject("a", "key", 2, 1), MapObject("", "door", 1, 0)]
    assert not read_tiled(rewrite_tmx(text, LAYERS), 1000).objects


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (tmx(LAYERS)[:-3], "not valid XML"),
        (tmj(LAYERS)[:-3], "not valid JSON"),
        ('<tileset name="a"/>', "a tileset, and not a Tiled map"),
        ('<!DOCTYPE map [<!ENTITY a "b">]><map/>', "entity"),
        (tmx(LAYERS).replace('height="9"', 'height="10"'), "`L0` needs 20 x 10 tiles, and has 180"),
        (tmx(LAYERS, "zlib").replace('height="9"', 'height="2"'), "`L0` needs 20 x 2 tiles, and has more"),
        (tmx(LAYERS, "zstd").replace('height="9"', 'height="2"'), "`L0` is damaged"),
        (tmx(LAYERS).replace("7,", "-7,"), "`L0` is damaged"),
        (tmx(LAYERS, "zlib").replace("zlib", "lzma"), "`base64 lzma`"),
        (tmx(LAYERS).replace('width="20"', 'width="2000000"'), "max_cells"),
        (tmx(LAYERS, infinite=True).replace('x="-16"', 'x="-160000"'), "max_cells"),
        (tmx(LAYERS * 0, infinite=True), "nothing is drawn"),
        (tmx(LAYERS).replace('tilewidth="8"', ""), "at `tilewidth`"),
        (tmx(LAYERS, more="<group>" * 500 + "</group>" * 500), "nested"),
    ],
    ids=lambda value: value[:30] if len(value) < 60 else "",
)
def test_a_bad_map_is_refused_with_its_cause(text, said):
    with pytest.raises(MapError, match=said):
        read_tiled(text, 1000)
