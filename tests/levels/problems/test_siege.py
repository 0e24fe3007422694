"""Forts stand until they are shot at, and the shots that clear one replay exactly."""

import io
import json
import subprocess
import sys
from itertools import islice
from random import Random

import numpy as np
import pymunk
import pytest
from PIL import Image

import bocage
from bocage.core.kernel_random import ArrayRng
from bocage.jobs.schemas.common import validated
from bocage.levels.forts import measures
from bocage.levels.forts.pieces import fort_of, read_fort
from bocage.levels.forts.shots import TICK, CannonShot, SiegePhysics, flight_of
from bocage.levels.forts.simulation import FortSimulation
from bocage.levels.operators.siege import cross_towers
from bocage.levels.problem import Setup
from bocage.levels.problems.siege import Siege
from bocage.levels.solvers.siege import at_random
from tests.support.runs import evolve, refusal, search

HUT = "block -1 1 0.3 2\ntarget 0 0.35 0.7 0.7\nblock 1 1 0.3 2\nblock 0 2.15 2.6 0.3"
FORT = Siege.example


def evaluate(dna, **fields):
    return bocage.evaluate_level(validated(bocage.EvaluateRequest, {"problem": "siege", "dna": dna, **fields}))


def solve(dna, **fields):
    return bocage.solve_level(validated(bocage.SolveRequest, {"problem": "siege", "dna": dna, **fields}))


def playtest(dna, **fields):
    request = validated(bocage.PlaytestRequest, {"problem": "siege", "dna": dna, "seed": 1, **fields})
    return bocage.export_playtest(request) if "format" in fields else bocage.playtest_level(request)


def furthest_drift(dna, seconds):
    """In a plain space, where nothing sleeps."""
    space = pymunk.Space()
    space.gravity, space.iterations = (0, -9.81), 30
    space.add(pymunk.Segment(space.static_body, (-99, -1), (99, -1), 1))
    starts = {}
    for kind, *numbers in map(str.split, dna.splitlines()):
        x, y, w, h = map(float, numbers)
        top = [(0, h / 2)] if kind == "roof" else [(w / 2, h / 2), (-w / 2, h / 2)]
        shape = pymunk.Poly(body := pymunk.Body(), [(-w / 2, -h / 2), (w / 2, -h / 2), *top])
        shape.density, body.position = 400 if kind == "stone" else 100, (x, y)
        starts[body] = body.position
        space.add(body, shape)
    for shape in space.shapes:
        shape.friction = 0.8
    for _ in range(seconds * 120):
        space.step(1 / 120)
    return max(abs(body.position - start) for body, start in starts.items())


@pytest.mark.parametrize("seed", range(2))
def test_an_evolved_fort_stands_unshot_and_solve_clears_it(seed):
    best = evolve(problem="siege", seed=seed)["best"]
    assert best["feasible"]
    assert furthest_drift(best["dna"], seconds=6) < 0.1
    answer = solve(best["dna"])
    assert (answer["status"], answer["optimal"], answer["targets_left"]) == ("solved", False, 0)
    assert 1 <= answer["length"] <= 3
    assert solve(best["dna"], options={"shots": answer["moves"]})["moves"] == answer["moves"]


def test_a_win_replays_from_its_json_in_a_fresh_process():
    moves = json.dumps(solve(FORT)["moves"])
    script = (
        "import json, sys; from bocage.levels.forts import pieces, shots, simulation;"
        "fort = simulation.FortSimulation(pieces.read_fort(sys.argv[1], 'dna'), shots.SiegePhysics());"
        "end = fort.volley([shots.CannonShot(**move) for move in json.loads(sys.argv[2])])[-1].after;"
        "print(fort.is_won(end), end.poses.tobytes().hex())"
    )
    printed = subprocess.run([sys.executable, "-c", script, FORT, moves], capture_output=True, text=True).stdout
    here = (
        FortSimulation(read_fort(FORT, "dna"), SiegePhysics())
        .volley([CannonShot(**move) for move in json.loads(moves)])[-1]
        .after
    )
    assert printed.split() == ["True", here.poses.tobytes().hex()]


def test_a_volley_does_the_same_whatever_was_simulated_before_it():
    used = FortSimulation(read_fort(FORT, "dna"), SiegePhysics())
    for volley in islice(at_random(used, Random(0)), 12):
        ours, fresh = (site.volley(volley)[-1].after for site in (used, FortSimulation(used.fort, SiegePhysics())))
        assert (ours.poses.tobytes(), ours.out) == (fresh.poses.tobytes(), fresh.out)


def test_solve_stops_at_its_first_win_and_follows_its_seed():
    answer = solve(HUT)
    assert solve(HUT, max_nodes=answer["nodes"]) == answer
    assert solve(HUT, seed=1)["moves"] != answer["moves"]


def test_a_fort_that_cannot_be_cleared_is_unknown():
    answer = solve(HUT, options={"toughness": 1000}, max_nodes=12)
    assert (answer["status"], answer["moves"], answer["nodes"], answer["targets_left"]) == ("unknown", None, 12, 1)
    assert answer["best_attempt"]


def test_a_flight_is_a_parabola_whose_speed_grows_once():
    place, velocity = np.array([0.0, 1]), np.array([6 * 3**0.5, 6])
    flight = flight_of(CannonShot(30, 12, 0.5), 0, SiegePhysics(gravity=10, boost_factor=2))
    for step, computed in enumerate(flight.places):
        assert computed == pytest.approx(place)
        velocity = velocity * (2 if step == 60 else 1)
        place, velocity = place + (velocity - (0, 5 * TICK)) * TICK, velocity - (0, 10 * TICK)
    assert flight.places[-1, 1] <= 0.3 < flight.places[-2, 1]


@pytest.mark.parametrize(
    ("dna", "expected"),
    [
        (HUT, {"stands": 1, "blocks": 3, "targets": 1, "covered": 1, "height": 2.3, "width": 2.6, "towers": 1}),
        (HUT + "\ntarget 3 0.35 0.7 0.7", {"stands": 1, "targets": 2, "covered": 1, "towers": 2}),
        (HUT.replace("block 1 1 0.3 2\n", ""), {"stands": 0}),
        ("block 0 1 1 1", {"stands": 0}),
        ("block 0 0.5 1 1/block 0.55 1.5 1 1", {"stands": 0}),
        ("block 0 0.5 1 1/block 0.4 1.5 1 1", {"stands": 1}),
        ("block 0 0.5 1 1/stone 0.5 0.5 1 1", {"stands": 0, "overlaps": 1, "stone": 0.5}),
        ("roof 0 1 2 2/block 0.9 1.8 0.4 0.4", {"overlaps": 0}),
    ],
)
def test_the_metrics(dna, expected):
    assert expected.items() <= evaluate(dna)["metrics"].items()


def test_dna_is_read_as_people_save_it():
    saved = "\ufeff# A hut\r\n\r\n" + HUT.replace("\n", "  # a piece\r\n").replace(" 0.7", "\t.70").title() + "\r\n"
    assert evaluate(saved) == evaluate(HUT) | {"title": "A hut"}
    assert evaluate(HUT)["dna"] == HUT


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"dna": "# Nothing\n"}, "It is empty"),
        ({"dna": HUT + "\nblok 5 1 1 2"}, "Line 5, column 1: `blok` is not a kind of piece. Did you mean `block`?"),
        ({"dna": "block,0,1,1,2"}, "Line 1, column 1: `block,0,1,1,2` is not a piece"),
        ({"dna": "block 0 nan 1 2"}, "Line 1, column 9: `y` is `nan`"),
        ({"dna": "block 0 1 0 2"}, "Line 1, column 11: `w` is `0`"),
        ({"dna": "block 0 1 1 2\n" * 201}, "200 pieces at most"),
        ({"dna": "block 0 1 1 2"}, "It has no target"),
        ({"dna": "target 0 0 1 1"}, "Piece 1 is in the ground"),
        ({"dna": HUT + "\nstone 1 1 1 2"}, "Pieces 3 and 5 overlap"),
        ({"dna": HUT, "options": {"shots": [{"angle": 9, "speed": 99, "boost": 0}]}}, "options.shots.0.speed"),
        ({"dna": HUT, "options": {"shots": [{"angle": 9, "speed": 9}]}}, "options.shots.0.boost"),
        ({"dna": HUT, "max_nodes": 100_001}, "max_simulations"),
    ],
)
def test_a_mistake_is_named(fields, said):
    assert said in refusal(solve, **fields)


def test_the_operators_keep_pieces_apart_and_nearly_always_standing():
    problem, rng = Siege(Setup()), ArrayRng(1)
    genomes = problem.spawn(rng, 20)
    for _ in range(8):
        genomes = problem.mutate(rng, cross_towers(problem.genome, rng, genomes, genomes[::-1]))
        assert not any(any(measures.overlaps(fort_of(genes))) for genes in genomes)
    assert (problem.genome.read([*map(problem.genome.write, genomes)]) == genomes).all()
    assert problem.measure(genomes, ["stands"])["stands"].mean() > 0.9


@pytest.mark.parametrize("algorithm", ["genetic", "map_elites"])
def test_a_run_goes_on_from_its_state(algorithm):
    fields = {"problem": "siege", "algorithm": algorithm, "seed": 2, "population": 6, "count": 2, "maximize": "height"}
    fields |= {"crossover": "towers", "crossover_rate": 0.5}
    first = evolve(**fields, generations=2)
    second, whole = evolve(**fields, generations=2, state=first["state"]), evolve(**fields, generations=4)
    assert second | {"history": first["history"] + second["history"]} == whole


def test_a_search_builds_on_a_drawn_fort():
    assert search(problem="siege", dna=HUT, seed=1)["best"]["feasible"]
    assert "takes no template" in refusal(evolve, problem="siege", fixed="?")


def test_most_random_volleys_lose_and_the_heat_map_says_which_target_outlived_them():
    answer = playtest(FORT, agent="random", episodes=30)
    assert answer["success_rate"] < 0.3
    left, top, right, _ = answer["bounds"]
    failures = np.array(answer["failures"])
    places = (np.argwhere(failures)[:, ::-1] + 0.5) * (1, -1) * (right - left) / failures.shape[1] + (left, top)
    assert len(places)
    assert all(min(abs(x), abs(x - 4)) < 1 and y < 1.3 for x, y in places)


def test_the_gunner_needs_more_simulations_for_a_fort_than_for_a_bare_target():
    fort, bare = (playtest(dna, agent="gunner", episodes=1) for dna in (FORT, "target 0 1.5 3 3"))
    assert fort["simulations_needed"] > bare["simulations_needed"]
    assert solve(FORT, options={"shots": fort["replay"]["moves"]})["status"] == "solved"


def test_given_shots_are_filmed():
    film = Image.open(io.BytesIO(playtest(HUT, options={"shots": solve(HUT)["moves"]}, agent="gunner", format="gif")))
    assert 10 < film.n_frames <= 150


@pytest.mark.parametrize("distance", [5, 5.1, 5.2, 5.3, 5.4])
def test_the_fastest_shot_does_not_pass_through_a_thin_post(distance):
    options = {"max_speed": 30, "boost_factor": 2, "shot_radius": 0.2, "shot_mass": 1, "distance": distance}
    options["shots"] = [{"angle": 0.0, "speed": 30.0, "boost": 0.01}]
    assert solve(dna="stone 0 1 0.1 2/target 3 0.6 0.7 1.2", options=options)["targets_left"] == 1
