"""The last step from a net's output to a probability.

Users see each protein's most specific terms, and picking those favours the ones that scored high by luck. So scores
are corrected on just such rows. The correction only ever rises with the score, so it changes no ranking.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from mundo.core.arrays import Array
from mundo.methods.combined.net import probability

_EDGES = np.array([0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])
_KNOTS = (_EDGES[1:] + _EDGES[:-1]) / 2
# Weights are too sure of a species that they have not seen; this is how much, on the pairs left out of training.
_CAUTIOUS = probability(0.87 * np.log(_KNOTS / (1 - _KNOTS)) - 0.07).clip(max=_KNOTS)
_PRIOR_ROWS = 60


@dataclass(frozen=True, eq=False)
class Calibration:
    values: Array = field(default_factory=_CAUTIOUS.copy)
    """The probability at each knot, with straight lines between."""

    @classmethod
    def fitted(cls, scores: Array, right: Array) -> Self:
        """From held-out rows, each of which counts towards the two knots around it."""
        nearness = np.array([np.interp(scores, _KNOTS, unit) for unit in np.eye(len(_KNOTS))])
        rows = nearness.sum(axis=1)
        observed = _KNOTS * rows + nearness @ (right - scores)
        values = (observed + _PRIOR_ROWS * _CAUTIOUS) / (rows + _PRIOR_ROWS)
        rising = (np.maximum.accumulate(values) + np.minimum.accumulate(values[::-1])[::-1]) / 2
        return cls(0.97 * rising.clip(0, 1) + 0.03 * _KNOTS)

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        top = min(1, self.values[-1] + 1 - _KNOTS[-1])
        table = np.interp(np.linspace(0, 1, 201), [0, *_KNOTS, 1], [0, *self.values, top]).astype(np.float32)
        return table, np.diff(table, append=table[-1])

    def __call__(self, scores: Array) -> Array:
        # The knots lie on the table's steps, and a look-up is several times faster than np.interp's search.
        place = scores * np.float32(200)
        start = np.floor(place)
        (table, slopes), step = self._table, start.astype(np.intp)
        return table.take(step) + (place - start) * slopes.take(step)
