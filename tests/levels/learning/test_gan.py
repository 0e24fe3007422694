"""The GAN's gradients, and what holds even of one that is barely trained."""

from dataclasses import replace

import numpy as np
import pytest

import bocage
from bocage.jobs.preparing import prepare
from bocage.jobs.table import LEARN
from bocage.levels.learning.gan.network import Convolution, Network
from bocage.levels.learning.gan.training import gradients
from tests.support.learnt import bundled, dnas, generate, learn

MEADOWS = bundled("meadows")


@pytest.fixture(scope="module")
def model():
    return learn(MEADOWS, method="gan", steps=30)["model"]


@pytest.mark.parametrize("which", ["discriminator", "generator"])
def test_the_gradients_agree_with_finite_differences(which):
    """The discriminator's includes the penalty's, which is a second derivative."""
    dice, (tiles, rows) = np.random.default_rng(1), (3, 2)
    layers = {
        "generator": [Convolution(3, 2, 4), Convolution(2, 4, 4), Convolution(1, 4, tiles * rows)],
        "discriminator": [Convolution(3, tiles * rows, 4), Convolution(2, 4, 4), Convolution(1, 4, 1)],
    }
    nets = {name: Network(each, dice.normal(0, 0.5, sum(one.size for one in each))) for name, each in layers.items()}
    real = np.eye(tiles)[dice.integers(tiles, size=(2, 6, rows))].transpose(0, 1, 3, 2)
    batch = real, dice.normal(size=(2, 9, 2)), dice.gumbel(size=real.shape), dice.uniform(1, 3, (tiles, 1))

    def measured():
        return gradients(nets["generator"], nets["discriminator"], *batch, straight_through=False)

    def loss(at, shift):
        nets[which].weights[at] += shift
        losses = measured().losses
        nets[which].weights[at] -= shift
        return losses.generator if which == "generator" else losses.discriminator + losses.penalty

    slopes = [(loss(at, 1e-6) - loss(at, -1e-6)) / 2e-6 for at in range(len(nets[which].weights))]
    assert measured().losses.penalty > 0.01
    assert getattr(measured(), which) == pytest.approx(slopes, abs=1e-7)


def test_training_reports_its_steps_and_follows_its_seed(model):
    seen = []
    request = bocage.LearnRequest(examples=MEADOWS, method="gan", steps=30, seed=1)
    assert bocage.learn_levels(request, progress=seen.append)["model"] == model
    assert [(each["stage"], each["done"], each["total"]) for each in seen] == [
        ("training", n + 1, 30) for n in range(30)
    ]
    assert learn(MEADOWS, method="gan", steps=30, seed=2)["model"] != model


def test_at_the_deadline_the_model_is_as_far_as_it_has_come():
    prepared = prepare(bocage.LearnRequest(examples=MEADOWS, method="gan", steps=100))
    encoded = LEARN.respond(replace(prepared, should_stop=lambda: True))
    assert b"after 2 steps of 100" in encoded.body
    assert encoded.headers["Cache-Control"] == "no-store"


def test_it_makes_any_length_and_keeps_what_is_fixed(model):
    edge = "\n".join(row[:3] for row in MEADOWS[0].splitlines())
    [level] = dnas(model=model, width=23, fixed=edge)
    assert [(len(row), row[:3]) for row in level.splitlines()] == [(23, row) for row in edge.splitlines()]
    with pytest.raises(bocage.InvalidField, match="`height`: It is 20, and this GAN makes only 14"):
        generate(model=model, height=20)


def test_tall_examples_of_different_widths_give_tall_levels():
    tall = ["\n".join(map("".join, zip(*level.splitlines()[cut:], strict=True))) for cut, level in enumerate(MEADOWS)]
    rows = dnas(examples=tall, method="gan", steps=5, height=30)[0].splitlines()
    assert (len(rows), len(rows[0])) == (30, 14)
    assert sum(row[-1] == "X" for row in rows) > 20
