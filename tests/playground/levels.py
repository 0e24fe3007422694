"""Reads what the Levels tab shows."""

import re

QUICK = {"preset": "", "maximize": "", "algorithm": "genetic", "count": 2, "view": "level"}
SHOWN = "async image => [...new Uint8Array(await window.blobs.get(image.src).arrayBuffer())]"
KEEP_BLOBS = """{
    const create = URL.createObjectURL;
    window.blobs = new Map();
    URL.createObjectURL = (blob) => { const url = create(blob); blobs.set(url, blob); return url; };
}"""


def rows(levels):
    return levels.download("Text").decode().splitlines()


def shown(levels):
    """The bytes of the large picture."""
    return bytes(levels.stage.locator(".picture.output img").first.evaluate(SHOWN))


def measures(levels):
    cells = (
        levels.control("Measures")
        .locator("tr")
        .evaluate_all(
            "rows => rows.map(row => [row.cells[0].lastChild.data, row.cells[1].innerText, row.cells[2].innerText])"
        )
    )
    return {name: (wanted, value) for name, wanted, value in cells}


def generation(levels):
    return int(re.search(r"eneration (\d+)", levels.control("Progress").inner_text())[1])


def centre(levels, x, y, width, height):
    box = levels.control("Fixed cells").bounding_box()
    return box["x"] + box["width"] * (x + 0.5) / width, box["y"] + box["height"] * (y + 0.5) / height
