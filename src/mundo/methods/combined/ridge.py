"""Ridge regression from proteins' traits to all of an aspect's terms at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from mundo.core.arrays import Array
from mundo.methods.combined.kernels import dot_with_terms

_PENALTY = 2.0
_INTERCEPT = 3.0


def with_intercept(traits: Array) -> Array:
    return np.hstack([traits, np.full((len(traits), 1), _INTERCEPT, np.float32)])


@dataclass(frozen=True, eq=False)
class Ridge:
    coefficients: Array
    """Terms by traits."""
    inverse: Array
    traits: Array
    """Of the proteins that it was fitted to."""
    labels: csr_array

    @classmethod
    def fit(cls, traits: Array, labels: csr_array, weights: Array | None = None) -> Self:
        weighted = traits if weights is None else traits * weights[:, None]
        gram = (weighted.T @ traits).astype(np.float64) + _PENALTY * np.eye(traits.shape[1])
        inverse = np.linalg.inv(gram).astype(np.float32)
        return cls(np.ascontiguousarray(labels.T @ (weighted @ inverse)), inverse, traits, labels)

    def predict(self, traits: Array, terms: Array, left_out: Array | None = None) -> Array:
        """For each protein's `terms`, as if fitted without the row that `left_out` names for it (-1 for none)."""
        predicted, traits = np.empty(terms.shape, np.float32), traits.copy()
        rows = np.flatnonzero(left_out >= 0) if left_out is not None else np.zeros(0, int)
        if left_out is None or not len(rows):
            dot_with_terms(traits, self.coefficients, terms, predicted)
            return predicted
        # Sherman and Morrison's formula takes one row out of the fit.
        own = self.traits[left_out[rows]]
        solved = own @ self.inverse
        pull = ((solved * traits[rows]).sum(axis=1) / (1 - (solved * own).sum(axis=1)))[:, None]
        traits[rows] += pull * own
        dot_with_terms(traits, self.coefficients, terms, predicted)
        predicted[rows] -= pull * np.take_along_axis(self.labels[left_out[rows]].toarray(), terms[rows], axis=1)
        return predicted
