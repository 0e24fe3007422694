"""Nothing is ignored: every field, option and setting changes the answer, or is refused.

They are listed from the schemas, so a new one fails here until it has a value to try.
"""

import json

import pytest

import bocage
from bocage.jobs.preparing import prepare
from bocage.jobs.schemas.common import validated
from bocage.jobs.schemas.levels.agents import AgentSettings, Examination
from bocage.jobs.table import EVALUATE, EVOLVE, PLAYTEST, RENDER, SEARCH, SOLVE
from bocage.levels.agents.table import AGENTS, agents_for
from bocage.levels.problems import PROBLEMS
from tests.goldens.store import FOLDER

HUT = "block -1 1 0.3 2/target 0 0.35 0.7 0.7/block 1 1 0.3 2/block 0 2.15 2.6 0.3"
LOOP = "0 0 8/60 0 8/60 40 8/0 40 8"
CELLARS = "@..#..X/.#.#.##/K#.....\n\n@.X.K"
SHOT = [{"angle": 20.0, "speed": 12.0, "boost": 9.0}]
GRAMMAR = """
let n = 1
c -> "______________{p}{q}{n}__"
other -> "__g__"
p -> "g_" | "gg_"
q -> "e_" | "p_"
"""
WITH_GRAMMAR = {"problem": "course", "grammar": GRAMMAR}
CRYPTS_MODEL = json.loads((FOLDER / "stored_models.json").read_text(encoding="utf-8"))[0]["model"]

BASES = {
    EVALUATE.name: {"problem": "dungeon", "dna": CELLARS, "level": 1},
    SOLVE.name: {"problem": "dungeon", "dna": CELLARS, "level": 1},
    RENDER.name: {"problem": "dungeon", "dna": CELLARS, "level": 1, "format": "svg"},
    PLAYTEST.name: {"problem": "dungeon", "dna": CELLARS, "level": 1, "seed": 1, "episodes": 20},
    EVOLVE.name: {"problem": "maze", "maximize": "path", "seed": 1, "population": 8, "generations": 6},
    SEARCH.name: {"problem": "maze", "maximize": "path", "seed": 1, "max_evaluations": 200},
}
# A value to try, or that and the other fields that it needs.
FIELDS = {
    "problem": "sokoban",
    "dna": "@KX",
    "level": 2,
    "options": {"width": 9},
    "legend": {"#": "floor", ".": "wall"},
    "preset": "labyrinth",
    "targets": {"regions": {"min": 2}},
    "maximize": "openness",
    "playtest": ({"agent": "random"}, {"targets": {"enemies": None, "route": None}}),
    "seed": 2,
    "key": "other",
    "max_nodes": (1, {}),
    "solution": True,
    "tile_size": 8,
    "tileset": ("mine.png", {"format": "tmx"}),
    "agent": "random",
    "episodes": 7,
    "max_steps": 5,
    "picture": ("failures", {"format": "svg"}),
    "grammar": (GRAMMAR, {"problem": "course", "maximize": "jumps"}),
    "library": ("foothills", {"problem": "course", "maximize": "jumps"}),
    "grammar_sha256": "0" * 64,
    "params": ({"n": 2}, WITH_GRAMMAR),
    "start": ("other", WITH_GRAMMAR),
    "pin": ({"p": "g_"}, WITH_GRAMMAR | {"count": 4}),
    "rules": ({"q": ["2_"]}, WITH_GRAMMAR),
    "count": 2,
    "stop_early": (False, {"maximize": None}),
    "fixed": "???/?#?/???",
    "free": "*",
    "symmetry": "both",
    "model": (CRYPTS_MODEL, {"problem": "dungeon", "maximize": None, "options": {"width": 9, "height": 8}}),
    "mutation": "point",
    "patience": (1, {"targets": {"path": {"max": 0}}}),
    "scoring": ("caller", {"maximize": None}),
    "scores": [1],
    "state": "bocage1.a.b",
    "population": 9,
    "generations": 1,
    "elites": 4,
    "offspring": (5, {"algorithm": "steady_state"}),
    "selection": "uniform",
    "tournament_size": 1,
    "crossover": ("uniform", {"crossover_rate": 1}),
    "crossover_rate": 1,
    "mutation_rate": 0.2,
    "axes": (["rooms", "openness"], {"algorithm": "map_elites"}),
    "max_evaluations": 50,
    "neighbours": 3,
}
OF_ONE_JOB = {
    "evolve": {"algorithm": "steady_state", "playtest": {"agent": "random"}},
    "search": {"algorithm": ("hill_climb", {"neighbours": 2, "max_evaluations": 600}), "playtest": {"agent": "random"}},
    "render": {"max_nodes": (1, {"solution": True}), "seed": (2, {"problem": "siege", "dna": HUT, "solution": True})},
    "solve": {"seed": (2, {"problem": "siege", "dna": HUT})},
}
NOT_CONTENT = {"limits", "format"}
CHECKED_ONLY = {"targets", "maximize", "playtest"}
"""`solve` and `render` take the request that judged a level, and refuse a slip in these."""

# The job in which each shows, and a value. The others are tried on `evolve`, at half their defaults.
BRED, PLAYED = {"seed": 1, "population": 4, "generations": 1, "stop_early": False}, {"seed": 1, "episodes": 2}
WALL = "/".join(["-" * 9] * 3 + ["----X----"] * 3 + ["X" * 9])
PLAYER = {"jump_height": 1, "jump_gap": 4, "jumps": [[[1, -1]]], "start": [3, 3]}
OPTIONS = {
    "mission": {"seed": 3},
    "maze": {"diagonal": True, "chambers": 2},
    "dungeon": {"exit_needs_keys": False, "doors": 1, "search_nodes": 2},
    "sokoban": {"search_nodes": 2},
    "platformer": PLAYER,
    "course": PLAYER,
    "connect": {"gravity": True, "search_nodes": 2, "k": 2},
    "siege": {"shots": SHOT, "boost_factor": 3, "toughness": 0.1, "max_pieces": 5},
    "custom": {"alphabet": "xy", "length": 3, "width": 3, "height": 3, "genes": [[0, 1]], "permutation": 3},
}
LEVELS = {"dungeon": "@.X.K", "platformer": WALL, "course": "___4___" + "g" * 7 + "__", "track": LOOP, "siege": HUT}
SETTINGS = {"model": "network", "scoring": "count", "crash_penalty": 500, "horizon": 3, "simulations": 2, "memory": 2}
SETTINGS |= {"positions": 3, "most_values": 1}
SHOWN = {"q_learning": ["ddr"], "self_play": [[[1, 3], [2, 3], [2, 2], [3, 3], [3, 3], [3, 1]]]}


def outcome(job, fields):
    try:
        body = job.respond(prepare(validated(job.request, fields))).body
    except bocage.BocageError as refusal:
        return refusal
    # These repeat the request, whatever came of it.
    echoes = ("state", "seed", "grammar_sha256")
    return {name: one for name, one in json.loads(body).items() if name not in echoes} if body[:1] == b"{" else body


def matters(job, base, change):
    before, after = outcome(job, base), outcome(job, base | change)
    assert not isinstance(before, Exception), before
    return before != after


@pytest.mark.parametrize(
    ("job", "name"),
    [
        pytest.param(job, name, id=f"{job.name}-{name}")
        for job in (EVALUATE, SOLVE, RENDER, PLAYTEST, EVOLVE, SEARCH)
        for name in job.request.model_fields
        if name not in NOT_CONTENT and not (job is PLAYTEST and name in {*AgentSettings.model_fields, "demonstrations"})
    ],
)
def test_a_field_is_honoured_or_refused(job, name):
    tried = (FIELDS | OF_ONE_JOB.get(job.name, {}))[name]
    value, needs = tried if isinstance(tried, tuple) else (tried, {})
    if job in (SOLVE, RENDER) and name in CHECKED_ONLY:
        value = {"targets": {"slip": None}, "maximize": "slip", "playtest": {"agent": "slip"}}[name]
    base = BASES[job.name] | needs | ({"maximize": "jumps"} if "grammar" in needs else {})
    assert matters(job, base, {name: value})


@pytest.mark.parametrize(
    ("problem", "name"),
    [(problem, name) for problem, kind in PROBLEMS.items() for name in kind.options_model.model_fields],
)
def test_an_option_is_honoured_or_refused(problem, name):
    usual = PROBLEMS[problem].options_model.model_fields[name].default
    value = OPTIONS[problem][name] if name in OPTIONS.get(problem, {}) else type(usual)(usual / 2)
    own = {"custom": {"alphabet": "ab", "length": 5}, "siege": {"shots": [SHOT[0] | {"boost": 0.2}]}}.get(problem, {})
    base, change = {"problem": problem, "options": own}, {"options": own | {name: value}}
    level = {"dna": LEVELS.get(problem, PROBLEMS[problem].example)}
    ways = [(EVOLVE, BRED)]
    if name not in ("width", "height", "length", "n", "piles", "points") and problem not in ("custom", "queens"):
        ways += [(EVALUATE, level), (PLAYTEST, level | PLAYED)]
    assert any(matters(job, base | fields, change) for job, fields in ways)


@pytest.mark.parametrize("name", [*AgentSettings.model_fields, "demonstrations"])
@pytest.mark.parametrize("agent", AGENTS)
def test_an_agents_setting_is_honoured_or_refused(agent, name):
    problem = next(problem for problem in ("dungeon", *PROBLEMS) if agent in agents_for(problem))
    dna = {"track": LOOP, "siege": HUT}.get(problem, PROBLEMS[problem].example)
    base = {"problem": problem, "dna": dna, "agent": agent, "seed": 1, "max_steps": 60}
    base |= {"episodes": {"entropic": 1, "gunner": 1}.get(agent, 40)}
    own = AGENTS[agent].settings_model.model_fields
    if name not in own:
        value = (SETTINGS | {"demonstrations": ["r"]}).get(name, 1)
        assert f"`{name}`: `{agent}` has no use for it" in outcome(PLAYTEST, base | {name: value}).detail
        return
    usual = own[name].default
    value = SHOWN[agent] if name == "demonstrations" else SETTINGS.get(name) or type(usual)(usual / 2)
    assert not isinstance(outcome(PLAYTEST, base | {name: value}), Exception)
    assert matters(PLAYTEST, base, {name: value})


def test_a_runs_playtest_takes_every_setting():
    assert set(AgentSettings.model_fields) < set(Examination.model_fields)
    assert {name for agent in AGENTS.values() for name in agent.settings_model.model_fields} == {
        *AgentSettings.model_fields,
        "demonstrations",
    }


@pytest.mark.parametrize(
    ("job", "fields", "name"),
    [
        (EVOLVE, {"tournament_size": 3, "selection": "rank"}, "tournament_size"),
        (EVOLVE, {"tournament_size": 3, "algorithm": "map_elites"}, "tournament_size"),
        (EVOLVE, {"crossover": "block", "crossover_rate": 0}, "crossover"),
        (EVOLVE, {"problem": "sticks", "grammar": "m -> 3 5", "options": {"largest": 4}}, "options.largest"),
        (EVOLVE, WITH_GRAMMAR | {"options": {"length": 10}}, "options.length"),
        (EVOLVE, {"problem": "course", "options": {"jumps": [], "jump_height": 2}}, "options"),
        (SEARCH, {"problem": "track", "algorithm": "gradient", "neighbours": 3}, "neighbours"),
        (RENDER, {"problem": "track", "dna": LOOP, "tile_size": 8}, "tile_size"),
        (RENDER, {"problem": "connect", "dna": "...", "solution": True, "format": "tmx"}, "solution"),
        (RENDER, {"problem": "siege", "dna": HUT, "solution": True, "format": "text"}, "solution"),
        (PLAYTEST, {"problem": "siege", "dna": HUT, "options": {"shots": SHOT}, "simulations": 9}, "simulations"),
    ],
)
def test_a_field_that_another_would_silence_is_refused(job, fields, name):
    assert outcome(job, {"problem": "maze"} | fields).extra["errors"][0]["field"] == name


@pytest.mark.parametrize("job", [EVALUATE, SOLVE, RENDER, PLAYTEST, EVOLVE, SEARCH], ids=lambda job: job.name)
def test_defaults_that_are_spelt_out_change_nothing(job):
    base = BASES[job.name]
    options = PROBLEMS[base["problem"]].options_model().model_dump(exclude={"width", "height"})
    assert not matters(job, base, validated(job.request, base).model_dump() | {"options": options})
