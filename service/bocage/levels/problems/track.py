"""Kart tracks: closed circuits, whose DNA is real numbers."""

from collections.abc import Collection
from typing import Annotated

import numpy as np
from pydantic import Field

from bocage.core.kernel_random import ArrayRng
from bocage.formats.drawing import Drawing
from bocage.geometry.vectors import Floats
from bocage.levels.genomes import Genomes, Locks, locked
from bocage.levels.operators.track import changed_layout, new_layout
from bocage.levels.pictures.tracks import TrackView
from bocage.levels.problem import DefaultAxis, Metrics, Options, Preset, Problem, Range, Setup, Solution, exactly
from bocage.levels.tracks import dna
from bocage.levels.tracks.circuit import road_of
from bocage.levels.tracks.kart import KartPhysics
from bocage.levels.tracks.measures import METRICS, measure_tracks

_PlotSide = Annotated[float, Field(ge=20, le=2000)]
_RoadWidth = Annotated[float, Field(ge=dna.NARROWEST, le=dna.WIDEST)]
_Force = Annotated[float, Field(ge=0.5, le=50)]


class TrackOptions(Options):
    points: Annotated[int, Field(ge=dna.FEWEST_POINTS, le=dna.MOST_POINTS)] = 20
    """Control points."""
    width: _PlotSide = 220
    """Of the plot in which control points are bred, in metres."""
    height: _PlotSide = 140
    """Of that plot."""
    road_width: _RoadWidth = 8
    """Breeding keeps the road within an eighth of this, in metres."""
    rounding: Annotated[float, Field(ge=1, le=dna.FURTHEST)] = 24
    """How far before and after its control point a bend may reach, in metres."""
    top_speed: Annotated[float, Field(ge=1, le=60)] = 22
    """The kart's, in metres a second."""
    acceleration: _Force = 5
    """The kart's, in metres a second squared."""
    braking: _Force = 9
    """The kart's, in metres a second squared."""
    grip: _Force = 14
    """The most sideways acceleration that the tyres give, in metres a second squared."""
    turning_radius: Annotated[float, Field(ge=1, le=100)] = 4
    """Of the kart's tightest circle, in metres."""


class Track(Problem):
    name = "track"
    description = "A closed circuit for karts. DNA is `x y width` for each control point, a line each, in metres."
    example = (
        "10 130 9\n210 130 9\n220 70 8\n190 50 8\n205 10 8\n160 0 8\n150 95 8\n122 95 8\n"
        "115 10 8\n60 0 8\n0 15 8\n5 45 8\n75 50 8\n75 80 8\n0 90 8"
    )
    options_model = TrackOptions
    metrics = METRICS
    presets = {
        "technical": Preset(
            "Corner after corner.",
            {"corners": Range(13), "hairpins": Range(4), "esses": Range(4)},
            {"points": 28, "width": 240, "height": 170},
        ),
        "fast": Preset(
            "A long straight, and corners that flow.",
            {"straight": Range(170), "radius": Range(14), "hairpins": None},
            {"points": 16, "width": 300, "height": 180, "road_width": 10},
        ),
    }

    genome: dna.ControlPoints

    def __init__(self, setup: Setup) -> None:
        self.options = options = setup.read(TrackOptions)
        points = options.points
        self._low = np.array([0, 0, max(options.road_width * 7 / 8, dna.NARROWEST)])
        self._high = np.array([options.width, options.height, min(options.road_width * 9 / 8, dna.WIDEST)])
        if setup.sample is not None:
            given = dna.points_of(setup.sample, setup.field, is_template=setup.field == "fixed")
            points = setup.size("points", points, len(given))
            self._make_room_for(given)
        setup.limits.require("max_cells", 3 * points, f"The number of genes in {points:,} points")
        self.genome = dna.ControlPoints(3 * points, np.tile(self._low, points), np.tile(self._high, points), 3)
        self.physics = KartPhysics(*(float(getattr(options, name)) for name in KartPhysics._fields))
        self.rounding = float(options.rounding)

        self.targets = {
            "crossings": exactly(0),
            "clearance": Range(3),
            "radius": Range(max(options.turning_radius * 1.5, options.road_width)),
            "corners": Range(6),
            "left_turns": Range(1),
            "right_turns": Range(1),
            "hairpins": Range(2),
            "esses": Range(1),
            "straight": Range(round(max(options.width, options.height) * 0.3)),
        }
        sides = self.options.width + self.options.height
        self.axes = DefaultAxis("length", 1.5 * sides, 4 * sides), DefaultAxis("corners", 0, self.genome.length // 3)
        self.cost = int(30 * (self._high - self._low)[:2].sum()) + 20 * self.genome.length

    def measure(self, genomes: Genomes, wanted: Collection[str]) -> Metrics:
        return measure_tracks(genomes, self.rounding, self.physics)

    def spawn(self, rng: ArrayRng, count: int, locks: Locks | None = None) -> Genomes:
        random, points = rng.for_python(), self.genome.length // 3
        return self._tidied([new_layout(random, points, self._low, self._high) for _ in range(count)], locks)

    def mutate(self, rng: ArrayRng, genomes: Genomes, locks: Locks | None = None) -> Genomes:
        random = rng.for_python()
        layouts = [changed_layout(random, genes.reshape(-1, 3), self._low, self._high) for genes in genomes]
        return self._tidied(layouts, locks)

    def drawing(self, genes: Genomes, solution: Solution | None) -> Drawing:
        road, length = road_of(genes, self.rounding)
        return TrackView(road).with_marks([], f"{length:,.0f} m")

    def _make_room_for(self, given: Floats) -> None:
        """Moves the plot to where the points are, and widens it if they need more."""
        least, most = np.fmin.reduce(given), np.fmax.reduce(given)
        shift = (np.fmin(least - self._low, 0) + np.fmax(most - self._high, 0)) * (1, 1, 0)
        self._low = np.fmin(np.maximum(self._low + shift, -dna.FURTHEST), least)
        self._high = np.fmax(np.minimum(self._high + shift, dna.FURTHEST), most)

    def _tidied(self, layouts: list[Floats], locks: Locks | None) -> Genomes:
        """To the centimetre, which keeps DNA short."""
        genomes = np.array(layouts).reshape(len(layouts), self.genome.length).round(2)
        return locked(np.clip(genomes, self.genome.low, self.genome.high), locks)
