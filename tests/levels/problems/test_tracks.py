"""Kart tracks: their measures, their breeding, and the karts that drive them."""

import io
import math
from functools import cache

import numpy as np
import pytest
import shapely
from PIL import Image

import bocage
from bocage.core.errors import BocageError
from bocage.levels.problem import Setup
from bocage.levels.problems.track import Track
from bocage.levels.tracks.circuit import road_of
from bocage.levels.tracks.kart import TICK

SQUARE = "0 0 8\n100 0 8\n100 100 8\n0 100 8"
EIGHT = "0 0 8\n200 100 8\n200 0 8\n0 100 8"


def stadium(apart, width=8):
    return f"0 0 {width}\n200 0 {width}\n200 {apart} {width}\n0 {apart} {width}"


def evaluated(dna, **fields):
    return bocage.evaluate_level(bocage.EvaluateRequest(problem="track", dna=dna, **fields))


def played(dna, **fields):
    fields = {"agent": "entropic", "episodes": 2, "seed": 1} | fields
    return bocage.playtest_level(bocage.PlaytestRequest(problem="track", dna=dna, **fields))


@cache
def evolved(seed, **fields):
    return bocage.evolve_levels(bocage.EvolveRequest(problem="track", seed=seed, population=20, **fields))["best"]


def centre_line(dna):
    road, _ = road_of(np.array(dna.split(), float), Track(Setup()).rounding)
    return shapely.LinearRing(np.column_stack([road.x, road.y])), road


def assert_is_a_circuit(level):
    """Even at its widest, the road is one ring round one infield, and loses no area to overlaps."""
    line, road = centre_line(level["dna"])
    half = road.half_width.max()
    asphalt = line.buffer(half)
    assert level["feasible"]
    assert line.is_simple
    assert len(asphalt.interiors) == 1
    assert asphalt.area == pytest.approx(2 * half * line.length, rel=2e-3)
    assert level["metrics"]["length"] == pytest.approx(line.length, rel=2e-3)


def test_a_square_is_four_straights_and_four_quarter_circles():
    metrics = evaluated(SQUARE, options={"rounding": 20})["metrics"]
    assert metrics["length"] == pytest.approx(4 * 60 + math.tau * 20)
    named = ["radius", "straight", "corners", "right_turns", "left_turns", "hairpins", "esses", "road_width"]
    assert [metrics[name] for name in named] == [20, 60, 4, 4, 0, 0, 0, 8]


def test_two_points_close_together_make_one_hairpin():
    metrics = evaluated(stadium(20))["metrics"]
    assert [metrics[name] for name in ("corners", "hairpins", "radius", "straight")] == [2, 2, 10, 180]


@pytest.mark.parametrize(("apart", "width"), [(20, 8), (20, 19), (20, 26), (6, 8)])
def test_clearance_is_the_grass_between_two_stretches(apart, width):
    assert evaluated(stadium(apart, width))["metrics"]["clearance"] == pytest.approx(apart - width, abs=0.4)


def test_par_time_on_a_circle_is_set_by_grip():
    circle = "\n".join(f"{20 * math.cos(a)} {20 * math.sin(a)} 8" for a in np.arange(200) * math.tau / 200)
    metrics = evaluated(circle, options={"grip": 5})["metrics"]
    assert metrics["par_time"] == pytest.approx(math.tau * 20 / math.sqrt(5 * 20), rel=1e-3)


def test_crossings_agree_with_shapely_on_random_points():
    random = np.random.default_rng(0)
    for _ in range(30):
        dna = "\n".join(f"{x} {y} 8" for x, y in random.uniform(0, 200, (6, 2)))
        ring = shapely.get_coordinates(centre_line(dna)[0])
        pieces = shapely.linestrings(np.stack([ring[:-1], ring[1:]], axis=1))
        crossings = shapely.STRtree(pieces).query(pieces, "crosses").shape[1] // 2
        assert evaluated(dna)["metrics"]["crossings"] == crossings


@pytest.mark.parametrize("seed", range(4))
def test_measures_do_not_depend_on_the_first_point_and_swap_sides_in_reverse(seed):
    lines, metrics = evolved(seed)["dna"].splitlines(), evolved(seed)["metrics"]
    for first in range(len(lines)):
        assert evaluated("\n".join(lines[first:] + lines[: first + 1]))["metrics"] == pytest.approx(metrics)
    backwards = evaluated("\n".join(lines[::-1]))["metrics"]
    assert (backwards["left_turns"], backwards["right_turns"]) == (metrics["right_turns"], metrics["left_turns"])


@pytest.mark.parametrize("dna", ["5 5 8\n5 5 8\n5 5 8", "0 0 8\n50 0 8\n100 0 8", "-1e4 0 1\n1e4 0 100\n0 1e4 1"])
def test_an_absurd_track_is_measured_and_drawn(dna):
    level = evaluated(dna)
    assert not level["feasible"]
    assert None not in level["metrics"].values()
    assert b"nan" not in bocage.render_level(bocage.RenderRequest(problem="track", dna=dna, format="svg"))


@pytest.mark.parametrize(
    ("dna", "message"),
    [
        ("", "from 3 to 1,000 points, and this has 0"),
        ("0 0 8\n9 0\n9 9 8", "Line 2, column 1: A point has 3 numbers"),
        ("0 0 8\n9 nan 8\n9 9 8", "Line 2, column 3: `y` is `nan`"),
        ("0 0 8\n9 0 8\n9 9 0", "Line 3, column 5: `width` is `0`"),
        ("0,0,8\n9,0,8\n9,9,8", "comma"),
    ],
)
def test_bad_dna_is_refused_with_its_place(dna, message):
    with pytest.raises(BocageError, match=message):
        evaluated(dna)


@pytest.mark.parametrize("seed", range(10))
def test_an_evolved_track_is_a_circuit_that_the_kart_laps(seed):
    assert_is_a_circuit(evolved(seed))
    assert played(evolved(seed)["dna"], episodes=3)["success_rate"] > 0.8


@pytest.mark.parametrize("preset", Track.presets)
def test_a_preset_is_met(preset):
    assert_is_a_circuit(evolved(0, preset=preset))


@pytest.mark.parametrize("algorithm", ["genetic", "steady_state", "map_elites"])
def test_evolution_fits_a_wide_road_into_the_plot(algorithm):
    fields = {"algorithm": algorithm, "options": {"road_width": 16}, "population": 20, "seed": 0}
    fields |= {"stop_early": True}
    assert_is_a_circuit(bocage.evolve_levels(bocage.EvolveRequest(problem="track", **fields))["best"])


@pytest.mark.parametrize("algorithm", ["gradient", "hill_climb", "anneal"])
def test_a_search_lengthens_a_track_that_lies_outside_the_plot(algorithm):
    points = np.array(Track.example.split(), float).reshape(-1, 3) - (500, 900, 0)
    dna = "\n".join(" ".join(map(str, point)) for point in points)
    fields = {"algorithm": algorithm, "dna": dna, "targets": {"length": {"min": 950}}, "seed": 0}
    best = bocage.search_levels(bocage.SearchRequest(problem="track", **fields))["best"]
    assert_is_a_circuit(best)
    assert evaluated(dna)["metrics"]["length"] < 950 <= best["metrics"]["length"]
    assert np.array(best["dna"].split(), float)[1::3].max() < -700


def test_fixed_points_stay():
    fixed = "10 130 9\n210 130 9\n" + "? ? ?\n" * 12
    assert evolved(0, fixed=fixed, generations=3)["dna"].startswith("10.0 130.0 9.0\n210.0 130.0 9.0\n")


@pytest.mark.parametrize("scoring", ["zeroed", "distance", "count"])
def test_a_replay_obeys_the_physics_and_stays_on_the_road(scoring):
    answer = played(Track.example, scoring=scoring, episodes=1)
    (line, road), trail = centre_line(Track.example), np.array(answer["replay"]["trail"])
    assert answer["replay"]["won"]
    assert shapely.distance(line, shapely.points(trail)).max() <= road.half_width.max() + 0.05
    assert shapely.LineString(trail).length > 0.9 * line.length
    speeds = [0]
    for _, pedal in answer["replay"]["moves"]:
        speeds.append(np.clip(speeds[-1] + pedal * (5 if pedal > 0 else 9) * TICK, 0, 22))
    velocities = np.diff(trail, axis=0) / TICK
    assert np.hypot(*velocities.T) == pytest.approx(np.convolve(speeds, [0.5, 0.5], "valid"), abs=0.01)
    assert np.hypot(*np.diff(velocities, axis=0).T).max() / TICK <= math.hypot(14, 9)
    assert len(trail) - 2 < answer["lap_time"] / TICK <= len(trail) - 1


def test_less_grip_a_narrower_road_and_a_crash_penalty_each_slow_the_lap():
    usual = played(Track.example)["lap_time"]
    assert played(Track.example, options={"grip": 6})["lap_time"] > usual
    assert played(Track.example.replace(" 8\n", " 4\n"))["lap_time"] > usual
    assert played(Track.example, crash_penalty=150)["lap_time"] > usual


def test_a_crossing_is_driven_as_a_bridge():
    assert played(EIGHT)["success_rate"] == 1


def test_failures_lie_at_a_hairpin_that_is_too_tight():
    answer = played(stadium(10, 3), options={"turning_radius": 12})
    (left, _, right, _), failures = answer["bounds"], np.array(answer["failures"])
    assert (answer["success_rate"], answer["lap_time"], failures.sum()) == (0, None, 2)
    assert all(left + column * (right - left) / failures.shape[1] > 185 for column in failures.nonzero()[1])


@pytest.mark.parametrize("scoring", ["zeroed", "distance", "count"])
def test_equal_scores_are_not_divided(scoring):
    """Every future leaves a road this small, or none gets anywhere."""
    answer = played("0 0 1\n5 0 1\n5 5 1\n0 5 1", scoring=scoring, futures=1, options={"turning_radius": 100})
    assert answer["replay"]["moves"][-1] == [0, -1]
    assert np.isfinite(answer["replay"]["trail"]).all()


def test_random_driving_never_laps_and_every_step_is_on_the_heat_map():
    answer = played(Track.example, agent="random", episodes=50)
    assert (answer["success_rate"], np.sum(answer["failures"])) == (0, 50)
    assert np.sum(answer["heatmap"]) == round(50 * answer["mean_steps"])


def test_the_seed_decides_the_laps():
    assert played(SQUARE) == played(SQUARE)
    assert played(SQUARE)["replay"] != played(SQUARE, seed=2)["replay"]


@pytest.mark.parametrize(
    ("dna", "fields", "message"),
    [
        ("0 0 8\n1 0 8\n1 1 8", {}, "A kart drives laps of 10 to 10,000"),
        (SQUARE, {"scoring": "count", "crash_penalty": 1}, "crash_penalty"),
        (SQUARE, {"futures": 1000, "horizon": 200, "episodes": 1000}, "max_play_work"),
        (SQUARE, {"scoring": "count", "limits": {"max_play_work": 500_000}}, "The work ran out"),
        (SQUARE, {"limits": {"max_play_memory": 10}}, "max_play_memory"),
    ],
)
def test_what_cannot_be_driven_is_refused(dna, fields, message):
    with pytest.raises(BocageError, match=message):
        played(dna, **fields)


def test_a_replay_is_animated():
    request = bocage.PlaytestRequest(problem="track", dna=SQUARE, agent="entropic", max_steps=5, format="gif", seed=0)
    assert Image.open(io.BytesIO(bocage.export_playtest(request))).n_frames == 6


@pytest.mark.parametrize("dna", ["0 0 8/200 0 8/200 80 8/103 80 8/100 200 8/97 80 8/0 80 8", "0 0 8/100 0 8/50 1 8"])
def test_going_straight_on_where_the_road_doubles_back_is_a_crash(dna):
    answer = bocage.playtest_level(bocage.PlaytestRequest(problem="track", dna=dna, episodes=3, seed=1))
    assert answer["success_rate"] == 0
    assert all(-15 < x < 215 and -15 < y < 215 for x, y in answer["replay"]["trail"])
