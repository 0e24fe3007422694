import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from bocage.formats.drawing import Caption, Drawing, Glyph, Lines, Paths, Raster, Shapes, Stamps
from bocage.formats.png import encode_png
from bocage.formats.svg import encode_svg

BLACK, RED, WHITE = (0, 0, 0), (255, 0, 0), (255, 255, 255)


def square(low, high):
    return [(low, low), (high, low), (high, high), (low, high)]


def pixels(*marks):
    return np.asarray(Image.open(io.BytesIO(encode_png(Drawing(100, 100, marks)))))


def elements(*marks, title=""):
    return list(ElementTree.fromstring(encode_svg(Drawing(100, 100, marks, title=title))))


def ink(image):
    return (255 - image[..., 1]).sum() / 255


def test_a_shape_covers_its_area_and_its_edges_are_smooth():
    image = pixels(Shapes(Paths.of([[(10, 10), (90, 20), (30, 80)]]), BLACK))
    assert ink(image) == pytest.approx(2700, rel=0.03)
    assert len(np.unique(image)) > 5


def test_a_hole_shows_what_is_beneath():
    ring = Shapes(Paths.of([square(10, 90)]), BLACK, holes=Paths.of([square(30, 70)]))
    image = pixels(Shapes(Paths.of([square(0, 100)]), RED), ring)
    assert [tuple(image[at, at]) for at in (5, 20, 50)] == [RED, BLACK, RED]
    assert elements(ring)[-1].get("fill-rule") == "evenodd"


def test_a_line_has_its_width_and_round_ends():
    assert ink(pixels(Lines(Paths.of([[(20, 50), (80, 50)]]), BLACK, 10))) == pytest.approx(600 + 25 * np.pi, rel=0.04)


def test_a_stamp_is_placed_alike_in_both_formats():
    placing = np.array([[(0.0, 40), (-10, 0), (50, 20)]])
    stamps = Stamps(Glyph(Paths.of([square(0, 1)])), placing, np.array([RED], np.uint8))
    assert [tuple(pixels(stamps)[y, x]) for x, y in [(45, 55), (55, 55), (45, 65)]] == [RED, WHITE, WHITE]
    assert elements(stamps)[-1].attrib == {"href": "#s0", "transform": "matrix(0 40 -10 0 50 20)", "fill": "#ff0000"}


def test_a_raster_fills_its_box():
    raster = Raster(np.full((2, 3, 3), RED, np.uint8), (10, 20, 60, 40))
    assert ink(pixels(raster)) == 50 * 20
    assert elements(raster)[-1].get("href").startswith("data:image/png;base64,")


def test_overlapping_shapes_do_not_cancel_in_svg():
    first, second, _ = elements(Shapes(Paths.of([square(1, 5), square(1, 5)[::-1]]), RED))[-1].get("d").split("z")
    assert first == second


def test_text_is_only_ever_text():
    text = '</text><script>alert("&")</script>'
    label = Caption(text + "\0\ud800", (5, 50), BLACK)
    title, _, written = elements(label, title=text)
    assert (title.text, written.text) == (text, text + "\ufffd\ufffd")
    assert ink(pixels(label)) > 20


def test_marks_with_nothing_in_them_draw_nothing():
    marks = Lines(Paths.of([]), BLACK), Shapes(Paths.of([]), BLACK), Shapes(Paths.of([[]]), BLACK)
    assert ink(pixels(*marks)) == 0
    assert not any(element.get("d") for element in elements(*marks))
