"""Trains a generator against a discriminator that judges each stretch of columns.

The loss is the non-saturating one (Goodfellow et al., 2014). Tiles are drawn by a straight-through Gumbel softmax (Jang
et al., 2017), so that the discriminator cannot tell a fake by its blur. Without the R1 penalty (Mescheder et al.,
2018), the generator collapses to one level.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

from bocage.core.kernel_random import ArrayRng
from bocage.levels.files.palette import Tiles
from bocage.levels.learning.gan.network import Convolution, Floats, Network, on_one_core

LATENT = 6
"""Numbers for each column."""
STRETCH = 28
"""Columns in one sample."""

_CHANNELS, _BATCH = 64, 8
_PENALTY = 0.3
_LEARNING_RATE, _LAST_RATE = 2e-3, 0.05
_MOMENTUM, _MEMORY = 0.5, 0.99
_AVERAGED_SHARE = 0.05
"""The weights that are kept are a moving average, over about this share of the steps."""
_RARITY, _MOST_EMPHASIS = 0.25, 4
_USUAL_STEPS, _USUAL_WORK = 4000, 4000 * 400
_NOISE = 1 << 20
_REPORTS = 50


class Losses(NamedTuple):
    discriminator: float
    generator: float
    penalty: float


class Gradients(NamedTuple):
    discriminator: Floats
    """Of its loss and the penalty."""
    generator: Floats
    losses: Losses


def generator_layers(cells: int) -> list[Convolution]:
    """`cells` is a column's height times the number of tiles."""
    hidden = Convolution(3, _CHANNELS, _CHANNELS)
    return [Convolution(5, LATENT, _CHANNELS), hidden, hidden, Convolution(1, _CHANNELS, cells)]


def discriminator_layers(cells: int) -> list[Convolution]:
    hidden = Convolution(3, _CHANNELS, _CHANNELS)
    return [Convolution(3, cells, _CHANNELS), hidden, Convolution(1, _CHANNELS, 1)]


def usual_steps(cells: int) -> int:
    """Fewer for tall levels of many tiles, whose steps cost more. Seconds are never counted, so that a seed holds."""
    return min(_USUAL_STEPS, _USUAL_WORK // (cells + 200))


def train(
    examples: Sequence[Tiles], tiles: int, steps: int, rng: ArrayRng, report: Callable[[int, Losses], bool]
) -> Floats:
    """The generator's weights. The examples are alike in height. Training ends early if `report` gives true."""
    stretch = min(STRETCH, *(example.shape[1] for example in examples))
    samples = np.concatenate([sliding_window_view(each, stretch, axis=1).transpose(1, 2, 0) for each in examples])
    kinds, cells = np.arange(tiles)[:, None], tiles * len(examples[0])
    shares = (np.hstack(examples).T[:, None] == kinds).mean(axis=0) + 1e-4
    emphasis = np.minimum((shares.sum(axis=1).max() / shares.sum(axis=1, keepdims=True)) ** _RARITY, _MOST_EMPHASIS)

    generator, discriminator = (
        Network.random(layers(cells), rng) for layers in (generator_layers, discriminator_layers)
    )
    generator.biases[-1][:] = np.log(shares).ravel()  # So it starts with the sky above the ground.
    optimisers, average = [_Adam(discriminator.weights), _Adam(generator.weights)], generator.weights.copy()
    size = _BATCH * stretch * cells
    gumbel = -np.log(-np.log(rng.uniform(1e-12, 1 - 1e-12, _NOISE + size))).astype(np.float32)  # Costly to draw anew.

    with on_one_core():
        for step in range(1, steps + 1):
            real = (samples[rng.integers(len(samples), size=_BATCH)][:, :, None] == kinds).astype(np.float32)
            latent = rng.normal(size=(_BATCH, stretch + generator.reach, LATENT)).astype(np.float32)
            noise = gumbel[rng.integers(_NOISE) :][:size].reshape(real.shape)
            *slopes, losses = gradients(generator, discriminator, real, latent, noise, emphasis.astype(np.float32))
            for optimiser, slope in zip(optimisers, slopes, strict=True):
                optimiser.step(slope, step, _LEARNING_RATE * max(min(2 - 2 * step / steps, 1), _LAST_RATE))
            average += (generator.weights - average) / max(_AVERAGED_SHARE * step, 1)
            if (step % max(steps // _REPORTS, 1) == 0 or step == steps) and report(step, losses):
                break
    return average


def gradients(
    generator: Network,
    discriminator: Network,
    real: Floats,
    latent: Floats,
    noise: Floats,
    emphasis: Floats,
    *,
    straight_through: bool = True,
) -> Gradients:
    """`real` is one-hot: (levels, columns, tiles, rows). `emphasis` scales up rare tiles, which would else be lost."""
    logits, generator_tape = generator.forward(latent)
    logits = logits.reshape(real.shape) + noise
    logits -= logits.max(axis=2, keepdims=True)
    soft = np.exp(logits.clip(-30))  # Smaller numbers than that are slow to work with.
    soft /= soft.sum(axis=2, keepdims=True)
    both = np.concatenate([real, logits == 0 if straight_through else soft]) * emphasis
    scores, tape = discriminator.forward(both.reshape(*both.shape[:2], -1))

    reals, fakes, count = slice(len(real)), slice(len(real), None), scores.size // 2
    belief = expit(scores)
    wrong_by = np.concatenate([belief[reals] - 1, belief[fakes]]) / count
    by_discriminator = discriminator.by_weights(tape.windows, discriminator.backward(tape, wrong_by))

    # One pass back to the input serves the penalty, on the real levels, and the generator, on the fakes.
    back = discriminator.backward(tape, np.concatenate([np.ones_like(belief[reals]), (belief[fakes] - 1) / count]))
    by_input = discriminator.by_input(back[0])
    by_penalty = discriminator.penalty_by_weights(tape.of(reals), [each[reals] for each in back], by_input[reals])

    by_soft = by_input[fakes].reshape(real.shape) * emphasis * soft
    by_logits = (by_soft - soft * by_soft.sum(axis=2, keepdims=True)).reshape(*real.shape[:2], -1)
    by_generator = generator.by_weights(generator_tape.windows, generator.backward(generator_tape, by_logits))

    losses = Losses(
        float(np.logaddexp(0, -scores[reals]).mean() + np.logaddexp(0, scores[fakes]).mean()),
        float(np.logaddexp(0, -scores[fakes]).mean()),
        _PENALTY / 2 * float(np.vdot(by_input[reals], by_input[reals])) / count,
    )
    return Gradients(by_discriminator + _PENALTY / count * by_penalty, by_generator, losses)


class _Adam:
    """Kingma and Ba, 2015."""

    def __init__(self, weights: Floats) -> None:
        self._weights, self._mean, self._square = weights, np.zeros_like(weights), np.zeros_like(weights)

    def step(self, gradient: Floats, number: int, rate: float) -> None:
        gradient += 1e-12  # A weight that gets no gradient would have its means decay to numbers that are slow.
        self._mean += (1 - _MOMENTUM) * (gradient - self._mean)
        self._square += (1 - _MEMORY) * (gradient * gradient - self._square)
        rate *= (1 - _MEMORY**number) ** 0.5 / (1 - _MOMENTUM**number)
        self._weights -= rate * self._mean / (np.sqrt(self._square) + 1e-8)
