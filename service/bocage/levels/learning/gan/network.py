"""A stack of one-dimensional convolutions, with leaky ReLUs between them, and its gradients."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from bocage.core.kernel_random import ArrayRng

Floats: TypeAlias = NDArray[np.floating[Any]]
"""Between layers, (levels, columns, channels)."""

_LEAK = 0.2
_LIBRARIES = ThreadpoolController()


def on_one_core() -> AbstractContextManager[object]:
    """These matrices are too small for BLAS's threads to help, and its rounding would depend on their number."""
    limited: AbstractContextManager[object] = _LIBRARIES.limit(limits=1, user_api="blas")
    return limited


class Convolution(NamedTuple):
    """It has no padding, so a stretch of a level comes out the same wherever it stands."""

    span: int
    inputs: int
    outputs: int

    @property
    def size(self) -> int:
        return (self.span * self.inputs + 1) * self.outputs


class Tape(NamedTuple):
    """What a forward pass leaves for the backward ones."""

    windows: list[Floats]
    """Each layer's input, with the columns that an output sees side by side."""
    slopes: list[Floats]
    """Of each ReLU."""

    def of(self, levels: slice) -> "Tape":
        return Tape(*([each[levels] for each in part] for part in self))


class Network:
    def __init__(self, layers: Sequence[Convolution], weights: Floats) -> None:
        """`weights` is flat, and may be changed in place."""
        self.layers, self.weights = layers, weights
        parts = np.split(weights, np.cumsum([layer.size for layer in layers])[:-1])
        matrices = [part.reshape(-1, layer.outputs) for part, layer in zip(parts, layers, strict=True)]
        self.kernels, self.biases = [each[:-1] for each in matrices], [each[-1] for each in matrices]
        self.reach = sum(layer.span - 1 for layer in layers)
        """How many more columns go in than come out."""

    @classmethod
    def random(cls, layers: Sequence[Convolution], rng: ArrayRng) -> "Network":
        network = cls(layers, np.zeros(sum(layer.size for layer in layers), np.float32))
        for kernel in network.kernels:
            kernel[:] = rng.normal(size=kernel.shape) / np.sqrt(len(kernel))
        return network

    def forward(self, values: Floats) -> tuple[Floats, Tape]:
        tape = Tape([], [])
        for layer, kernel, bias in zip(self.layers, self.kernels, self.biases, strict=True):
            if tape.windows:
                tape.slopes.append(np.maximum(values > 0, _LEAK, dtype=values.dtype))
                values *= tape.slopes[-1]
            tape.windows.append(_windows(values, layer.span))
            values = _times(tape.windows[-1], kernel) + bias
        return values, tape

    def backward(self, tape: Tape, gradient: Floats) -> list[Floats]:
        """From a loss's gradient by the output, its gradient by each layer's output."""
        gradients = [gradient]
        for number in range(len(self.layers) - 1, 0, -1):
            gradients.insert(0, self.by_input(gradients[0], number) * tape.slopes[number - 1])
        return gradients

    def by_input(self, gradient: Floats, number: int = 0) -> Floats:
        """From a gradient by a layer's output, that by its input."""
        (levels, columns, _), (span, inputs, _) = gradient.shape, self.layers[number]
        spread = _times(gradient, self.kernels[number].T).reshape(levels, columns, span, inputs)
        total = np.zeros((levels, columns + span - 1, inputs), gradient.dtype)
        for shift in range(span):
            total[:, shift : shift + columns] += spread[:, :, shift]
        return total

    def by_weights(self, windows: Sequence[Floats], gradients: Sequence[Floats], *, biases: bool = True) -> Floats:
        parts = []
        for window, gradient in zip(windows, gradients, strict=True):
            rows = gradient.reshape(-1, gradient.shape[2])
            parts += [(window.reshape(len(rows), -1).T @ rows).ravel(), rows.sum(axis=0) * biases]
        return np.concatenate(parts)

    def penalty_by_weights(self, tape: Tape, gradients: Sequence[Floats], by_input: Floats) -> Floats:
        """The gradient of half the squared length of `by_input`, which came from `gradients`.

        While the slopes hold, the network is linear. So its second derivative needs only `by_input` sent forward.
        """
        windows = [_windows(by_input, self.layers[0].span)]
        for layer, kernel, slope in zip(self.layers[1:], self.kernels, tape.slopes, strict=False):
            windows.append(_windows(_times(windows[-1], kernel) * slope, layer.span))
        return self.by_weights(windows, gradients, biases=False)


def _windows(values: Floats, span: int) -> Floats:
    columns = values.shape[1] - span + 1
    return np.concatenate([values[:, shift : shift + columns] for shift in range(span)], axis=2)


def _times(values: Floats, matrix: Floats) -> Floats:
    """As one product, where numpy would make one for each level."""
    return (values.reshape(-1, len(matrix)) @ matrix).reshape(*values.shape[:2], -1)
