"""Every field of the text and tree requests that shapes content changes the answer, or is refused."""

import pytest
from pydantic import ValidationError

import bocage
from bocage.jobs.preparing import prepare
from bocage.jobs.table import CHECK, QUESTS, TREES

TEXT = 'let n = 1\nq -> w 1..(3 * n) | w w w\nw -> a | b | c\nw : has("met") -> e\nother -> z'
PLANT = "let n = 1\nn = 3\nA -> F(n * random(1, 2)) [+A] -A"
BALL = [{"sphere": {"center": [0, 0, 0], "radius": 2.5}}]
OF_ANY_GRAMMAR = {"params": {"n": 2}, "grammar_sha256": "0" * 64}
OF_TEXT = {"start": "other", "max_steps": 2, "pin": {"w": "a"}, "rules": {"w": ["d"]}}
OF_TEXT |= {"facts": ["met"], "locale": "de", "translation": 'msgid "a"\nmsgstr "ein"'}
STORIED = {"redraw": {"w": 1}, "goal": ["met"], "cast": {"w": [{"text": "a", "tags": {}}]}}
SEEDED = {"seed": 2, "key": "k"}
PAGED = {"count": 3, "offset": 1, "mode": "ordered", "exclude": None, "unique_ids": True, "tree": True}
GROWN = {"iterations": 0, "at": [0, 1, 0], "obstacles": [{"box": {"min": [-9, 1, -9], "max": [9, 2, 9]}}], "inside": []}
CHECKED = OF_ANY_GRAMMAR | OF_TEXT | {"iterations": 1, "source": True}

CASES = [
    (QUESTS, {"grammar": TEXT, "seed": 1, "count": 20}, OF_ANY_GRAMMAR | OF_TEXT | SEEDED | PAGED | STORIED),
    (
        TREES,
        {"grammar": PLANT, "seed": 1, "inside": BALL, "format": "glb"},
        OF_ANY_GRAMMAR | SEEDED | GROWN | {"lods": 2, "max_triangles": 8, "impostor": 16},
    ),
    (CHECK, {"grammar": TEXT}, CHECKED),
    (CHECK, {"grammar": PLANT}, CHECKED),
]


def answer(job, fields):
    try:
        return job.respond(prepare(job.request(**fields))).body
    except bocage.BocageError as refusal:
        return refusal.slug
    except ValidationError as refusal:
        return str(refusal)


@pytest.mark.parametrize(("job", "usual", "others"), CASES, ids=["quests", "trees", "check text", "check growth"])
def test_no_field_is_ignored(job, usual, others):
    assert job.request.model_fields.keys() - {"grammar", "library", "limits", "format"} == others.keys()
    if "exclude" in others:
        others = others | {"exclude": [bocage.generate_quests(job.request(**usual))["quests"][0]["id"]]}
    if usual["grammar"] == PLANT and job is CHECK:  # Sizes are all that it tells of a plant.
        usual = {"grammar": PLANT.replace("n = 3", "iterations: 2 + n")}
    before = answer(job, usual)
    assert isinstance(before, bytes)
    assert [name for name, value in others.items() if answer(job, usual | {name: value}) == before] == []
