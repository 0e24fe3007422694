import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from bocage.formats.svg import encode_svg
from bocage.trees.appearance import Appearance, Foliage
from bocage.trees.mesh.plant import plant_of
from bocage.trees.output.picture import picture_of
from tests.support.meshes import chain, exported, random_tree, skeleton_of

ZIGZAG = np.array([(0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 2, 0), (0.5, 2.5, 0)])


def pixels(skeleton, **options):
    return np.asarray(Image.open(io.BytesIO(exported(skeleton, "png", **options)))).astype(int)


def inked(image):
    return np.abs(image - image[0, 0]).sum(axis=2) > 60


@pytest.mark.parametrize("scale", [1e-3, 1e5])
def test_a_plant_of_any_size_fills_the_frame(scale):
    rows, columns = np.nonzero(inked(pixels(chain(ZIGZAG * scale, 0.01 * scale))))
    assert 20 < rows.min() < 60
    assert 740 < rows.max() < 780
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(1.02 / 2.52, abs=0.01)


@pytest.mark.parametrize("turned", [ZIGZAG[:, [2, 1, 0]] * (1, 1, -1), ZIGZAG[:, [0, 2, 1]] * (1, 1, -1)])
def test_a_flat_plant_is_drawn_face_on_in_whichever_plane_it_lies(turned):
    assert exported(chain(turned), "svg") == exported(chain(ZIGZAG), "svg")


def test_a_flat_plant_is_a_plain_line_drawing():
    _, _, line = ElementTree.fromstring(exported(chain(ZIGZAG), "svg"))
    assert line.get("stroke") == "#6e563e"


def test_a_near_leaf_covers_a_far_one():
    def middle(depths):
        tree = skeleton_of(
            [((-0.5, 0, 0), (0.5, 0, 0), 0, 0, -1)], [((0, 0, z), (0, 1, 0), (0, 0, 1), 1, -1) for z in depths]
        )
        tree.leaves.colour[1] = 1
        return pixels(tree, appearance=Appearance(foliages=(Foliage(colour=(150, 0, 0)), Foliage(colour=(0, 0, 150)))))

    assert middle([0.1, -0.1])[400, 400].argmax() == 0
    assert middle([-0.1, 0.1])[400, 400].argmax() == 2


def test_every_leaf_is_in_the_svg_and_the_name_is_escaped():
    root = ElementTree.fromstring(encode_svg(picture_of(plant_of(random_tree(1), Appearance()), "<oak> & ash")))
    assert len(root.findall("{*}use")) == 199
    assert root.find("{*}title").text == "<oak> & ash"


def test_an_empty_picture_says_so():
    assert b"Nothing grew." in exported(skeleton_of(), "svg")
    assert inked(pixels(skeleton_of())).any()
