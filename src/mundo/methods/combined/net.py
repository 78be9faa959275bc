"""A small multilayer perceptron: features of a protein and term in, log-odds out."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from mundo.core.arrays import Array
from mundo.core.threads import blocks

_IN_CACHE = 3072


def probability(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def _weighed(layer: Array, inputs: Array) -> Array:
    sums = layer[:, :-1] @ inputs
    sums += layer[:, -1:]
    return sums


@dataclass(frozen=True)
class Examples:
    features: Array
    """A row an example."""
    truth: Array
    weights: Array

    @classmethod
    def joined(cls, many: "list[Examples]") -> Self:
        return cls(*(np.concatenate([getattr(one, part) for one in many]) for part in cls.__dataclass_fields__))


@dataclass(frozen=True)
class Net:
    """Float32 layers of outputs by inputs, the last input being the bias. Hidden layers are rectified."""

    layers: tuple[Array, ...]

    @classmethod
    def random(cls, widths: tuple[int, ...], rng: np.random.Generator) -> Self:
        shapes = [(outputs, inputs + 1) for inputs, outputs in pairwise((*widths, 1))]
        return cls(tuple(rng.normal(0, shape[1] ** -0.5, shape).astype(np.float32) for shape in shapes))

    @classmethod
    def merged(cls, nets: "list[Net]", features: Array) -> Self:
        """Nets tuned from one start stay close enough for their mean to act as an ensemble, at the cost of one.

        Averaging damps the hidden layers, so the last is refitted to the nets' mean answer on these `features`.
        """
        mean = cls(tuple(np.mean(layers, axis=0) for layers in zip(*(net.layers for net in nets), strict=True)))
        *_, hidden, log_odds = mean._activations(mean.first_sums(features))
        wanted = np.mean([net(features) for net in nets], axis=0)
        inputs = np.vstack([hidden, np.ones(len(wanted))])
        weighted = inputs * (probability(wanted) * probability(-wanted))
        shift = np.linalg.solve(weighted @ inputs.T + np.eye(len(inputs)), weighted @ (wanted - log_odds[0]))
        return cls((*mean.layers[:-1], mean.layers[-1] + shift.astype(np.float32)))

    def __call__(self, features: Array) -> Array:
        """Log-odds from features on the first axis."""
        columns = features.reshape(len(features), -1)
        parts = [self.from_sums(self.first_sums(columns[:, block])) for block in blocks(columns.shape[1], _IN_CACHE)]
        return np.concatenate(parts).reshape(features.shape[1:])

    def first_sums(self, features: Array) -> Array:
        return _weighed(self.layers[0], features)

    def from_sums(self, sums: Array) -> Array:
        """Log-odds from the first layer's sums, which are overwritten."""
        return self._activations(sums)[-1][0]

    def without(self, left_out: Array | slice, features: Array, sums: Array) -> Array:
        """Log-odds with some features at zero, given the first layer's sums over all."""
        share = self.layers[0][:, :-1][:, left_out] @ features[left_out]
        return self.from_sums(np.subtract(sums, share, out=share))

    def _activations(self, sums: Array) -> list[Array]:
        activations = [sums]
        for layer in self.layers[1:]:
            activations.append(_weighed(layer, np.maximum(activations[-1], 0, out=activations[-1])))
        return activations

    def _gradients(self, features: Array, truth: Array, weights: Array) -> list[Array]:
        *inputs, log_odds = features, *self._activations(self.first_sums(features))
        error, gradients = (probability(log_odds) - truth) * weights, []
        for layer, values in zip(self.layers[::-1], inputs[::-1], strict=True):
            gradients.append(np.column_stack([error @ values.T, error.sum(axis=1)]))
            if values is not features:
                error = np.dot(layer[:, :-1].T, error)
                error *= values > 0
        return gradients[::-1]

    def trained(self, examples: Examples, *, steps: int, rate: float, decay: float = 0.0, batch: int = 512) -> "Net":
        """Adam on the weighted log loss, at a rate that falls to zero. `decay` pulls the weights back to zero."""
        net, rng = Net(tuple(layer.copy() for layer in self.layers)), np.random.default_rng(0)
        means, squares = ([np.zeros_like(layer) for layer in net.layers] for _ in range(2))
        weights = (examples.weights / examples.weights.mean() / batch).astype(np.float32)
        order = np.resize(rng.permutation(len(weights)), (steps, batch))
        for step, rows in enumerate(order, 1):
            features = examples.features.take(rows, axis=0).astype(np.float32, copy=False).T
            gradients = net._gradients(features, examples.truth[rows], weights[rows])
            pace = rate * min(step / 20, 1 - step / (steps + 1))
            for layer, gradient, mean, square in zip(net.layers, gradients, means, squares, strict=True):
                mean += 0.1 * (gradient - mean)
                square += max(0.01, 1 / step) * (gradient**2 + 1e-12 - square)
                layer -= pace * (mean / np.sqrt(square) + decay * layer)
        return net
