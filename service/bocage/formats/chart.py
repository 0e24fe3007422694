"""Line charts, one above another, over one horizontal axis."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, floor, log10

import numpy as np

from bocage.formats.drawing import Caption, Drawing, Lines, Mark, Paths, Points
from bocage.geometry.colour import Colour

Chart = Mapping[str, Sequence[float | None]]
"""Some named series. A value that is None is left out."""

_WIDTH, _PANEL = 760, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 70, 24, 36, 26
_INK: Colour = (60, 64, 72)
_RULE: Colour = (226, 228, 232)
_COLOURS: tuple[Colour, ...] = ((0, 114, 178), (213, 94, 0), (0, 158, 115))
_TICKS, _MOST_DOTS = 5, 12
_FARTHEST = 1e300


def draw_charts(
    across: Sequence[float], caption: str, charts: Sequence[Chart], anchors: Chart | None = None
) -> Drawing:
    """`anchors` has, for some series, values that the axis must take in."""
    height = _PANEL * len(charts) + _BOTTOM
    marks = [mark for row, chart in enumerate(charts) for mark in _panel(across, chart, anchors or {}, row * _PANEL)]
    marks.append(Caption(caption, ((_LEFT + _WIDTH - _RIGHT) / 2, height - 12), _INK, 13, "middle"))
    return Drawing(_WIDTH, height, marks, title=f"By {caption}")


def _panel(across: Sequence[float], chart: Chart, anchors: Chart, top: int) -> Iterator[Mark]:
    series = {name: np.array(values, float).clip(-_FARTHEST, _FARTHEST) for name, values in chart.items()}
    known = np.concatenate([values[~np.isnan(values)] for values in series.values()])
    known = np.append(known, np.array([value for name in chart for value in anchors.get(name, ())], float))
    xs, ys = _ticks(np.array(across, float), least_step=1), _ticks(known, least_step=0)
    sides, ends = (_LEFT, _WIDTH - _RIGHT), (top + _PANEL - _BOTTOM, top + _TOP)
    for tick, y in zip(ys, np.linspace(*ends, len(ys)), strict=True):
        yield Lines(Paths.of([[(sides[0], y), (sides[1], y)]]), _RULE)
        yield Caption(f"{tick:,.6g}", (_LEFT - 8, y + 4), _INK, 11, "end")
    for tick, x in zip(xs, np.linspace(*sides, len(xs)), strict=True):
        yield Caption(f"{tick:,.0f}", (x, ends[0] + 17), _INK, 11, "middle")
    for number, (name, values) in enumerate(series.items()):
        points = np.column_stack([np.interp(across, (xs[0], xs[-1]), sides), np.interp(values, (ys[0], ys[-1]), ends)])
        points, colour, left = points[~np.isnan(values)], _COLOURS[number % len(_COLOURS)], _LEFT + 140 * number
        line = points.repeat(2, axis=0) if len(points) == 1 else points
        yield Lines(Paths.of([line, [(left, top + 18), (left + 18, top + 18)]]), colour, 2)
        if 0 < len(points) <= _MOST_DOTS:
            yield Lines(Paths.alike(points[:, None].repeat(2, axis=1)), colour, 6)
        yield Caption(name, (left + 25, top + 22), _INK, 13)


def _ticks(values: Points, least_step: float) -> list[float]:
    """Round numbers, evenly spaced, that take in all the values."""
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 1)
    rough = max((high - low) / _TICKS or abs(high) / _TICKS or 1, least_step, 1 / _FARTHEST)
    step = next(step for factor in (1, 2, 5, 10) if (step := factor * 10.0 ** floor(log10(rough))) >= rough)
    first = floor(low / step)
    return [number * step for number in range(first, max(ceil(high / step), first + 1) + 1)]
