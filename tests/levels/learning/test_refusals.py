"""Bad input gets a 422 that names its cause and its place."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from bocage.levels.tokens import TokenFormat
from tests.support.learnt import bundled, learn
from tests.support.tiled_maps import tmx

CRYPTS, ONES = bundled("crypts"), np.ones((1, 5, 5), int)
SEAL = TokenFormat("model", "bocagemodel", "1", 1 << 20, 1)


def photograph(side):
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(1).integers(256, size=(side, side, 3), dtype=np.uint8)).save(file, "JPEG")
    return base64.b64encode(file.getvalue()).decode()


def refusal(client, **fields):
    answer = client.post("/v1/levels/generate", json=fields)
    assert answer.status_code == 422
    return answer.json()["detail"]


CASES = [
    ({"examples": [CRYPTS[0], "#.\n.#"]}, "`examples.1`: It is 2 x 2, which is smaller than a pattern of 3 x 3"),
    (
        {"examples": "####\n#..#\n#.#\n####"},
        "`examples.0`: Line 3, column 4: Row 3 has 3 tiles, and the level is 4 wide",
    ),
    ({"examples": "1,2,3\n1,2\n1,2,3"}, "Row 2 has 2 tiles"),
    ({"examples": "1,2,3\n1,2,3\n1,2,N/A"}, "Line 3, column 5: A tile must be a whole number, and this is `N/A`"),
    ({"examples": ""}, "`examples.0`: It holds no level"),
    ({"examples": [tmx(ONES), tmx(ONES, tilesets=[(1, "b.tsx")])]}, "`examples.1`: Its tilesets are `b`, and those of"),
    ({"examples": [tmx(ONES), CRYPTS[0]]}, "`examples.1`: It is rows of letters, and `examples.0` is a Tiled map"),
    ({"examples": tmx(ONES).replace("orthogonal", "hexagonal")}, "hexagonal"),
    ({"examples": photograph(64)}, "colours, and may have 64. Each pixel is read as a tile, so a photograph"),
    (
        {"examples": photograph(300)},
        "It is 300 x 300, and may have 65,536 pixels. Each pixel is read as a tile, so a photo",
    ),
    ({"examples": photograph(64)[:400]}, "`examples.0`: It is not a picture that can be read"),
    (
        {"fixed": "??????\n??????\n??????\n???@K?\n??????\n??????"},
        "`fixed`: Row 2, column 3: No pattern of the examples",
    ),
    ({"fixed": "????\n?z??\n????"}, "`fixed`: Row 2, column 2: `z` is not a tile"),
    ({"fixed": "????\n????\n????", "width": 3}, "`fixed`: It is 4 x 3, and the level is 3 x 3"),
    ({"width": 2}, "`width`: It is 2, and a pattern has 3"),
    ({"width": 9999, "height": 9999}, "max_cells"),
    ({"tile_counts": {"M": 1}}, "`tile_counts.M`: The examples have no such tile"),
    ({"tile_counts": {"@": 1000}}, "`tile_counts.@`: The level has room for 448"),
    ({"problem": "maze"}, "`legend`: These tiles have no role"),
    ({"problem": "queens"}, "`problem`: A learnt level is a grid of tiles"),
    ({"problem": "dungeon", "width": 9, "options": {"width": 10}}, "`options.width`"),
    ({"format": "tmx"}, "`format`: No example is in `tmx`"),
    ({"targets": {"route": {"min": 1}}}, "`targets`: It is for a `problem`"),
    ({"steps": 5}, "`steps`: It is for the `method` `gan`"),
    ({"examples": None}, "Give `examples`, or a `model`"),
    ({"examples": None, "model": "x", "wrap": True}, "`wrap`: It is for `learn`"),
    ({"examples": "islands", "format": "png", "tileset_images": photograph(8)}, "`islands` is too small"),
]


@pytest.mark.parametrize(("fields", "said"), CASES, ids=[said[:40] for _, said in CASES])
def test_a_bad_request_is_refused(client, fields, said):
    assert said in refusal(client, **{"examples": CRYPTS} | fields)


def test_a_damaged_model_is_refused(client):
    model = learn("islands")["model"]
    assert "`model`: It is damaged or cut short" in refusal(client, model=model[:-9])
    assert "`model`: It is not a model" in refusal(client, model="hello")
    assert "A newer one made it" in refusal(client, model=SEAL._replace(version="2").encode(b"{}"))
    held = json.loads(SEAL.decode(model))
    changes = [{"levels": ["..\n."]}, {"levels": ["\n\n"]}, {"layers": []}, {"templates": {}}, {"weights": "AAAA"}]
    for change in [*changes, {"tiles": held["tiles"][:-1]}, {"pattern_size": 99}, {"templates": {"tmx": "<map"}}]:
        assert refusal(client, model=SEAL.encode(json.dumps(held | change).encode())).startswith("`model`: ")
