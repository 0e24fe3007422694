"""The systems of *The Algorithmic Beauty of Plants* derive what its authors' own program derives."""

import hashlib
import json
import re

import numpy as np
import pytest

from tests.support.corpus import corpus, example
from tests.support.growth import column, string, tree
from tests.support.text import found


def systems():
    return {one["id"]: one for one in json.loads(corpus("data", "abop.json").read_text(encoding="utf-8"))}


def text_of(system):
    grammar = system["grammar"]
    lines = [f"#define {name} {value}" for name, value in grammar.get("constants", {}).items()]
    lines += [f"#ignore: {grammar['ignore']}"] if "ignore" in grammar else []
    return "\n".join([f"n = {system['n']}", *lines, f"axiom: {grammar['axiom']}", *grammar["rules"]])


def digest(derived):
    return hashlib.sha256(re.sub(r"\(.*?\)", "", derived).encode()).hexdigest()


def test_every_system_gives_its_length_and_hash():
    for name, system in systems().items():
        derived = string(text_of(system))
        assert (len(re.sub(r"\(.*?\)", "", derived)), digest(derived)) == (system["length"], system["sha256"]), name
        if "sum_F_first_param" in system:
            total = sum(map(float, re.findall(r"F\((.*?)\)", derived)))
            assert total == pytest.approx(system["sum_F_first_param"], rel=1e-4), name


@pytest.mark.parametrize(("file", "name"), [("monopodial.grammar", "2.6a"), ("pasted-plant.grammar", "1.24f")])
def test_the_pasted_examples_run_unchanged(file, name):
    derived, answer = string(example(file)), tree(example(file))
    assert digest(derived) == systems()[name]["sha256"]
    assert len(answer["segments"]) == derived.count("F")
    assert answer["stats"]["modules"] == systems()[name]["length"]
    assert found(example(file)) == []


def test_a_flat_system_is_exactly_flat():
    assert not np.any(column(tree(example("pasted-plant.grammar"))["segments"], "end")[:, 2])
