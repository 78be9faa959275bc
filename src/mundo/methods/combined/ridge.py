"""Ridge regression from proteins' traits to all of an aspect's terms at once."""

import numpy as np
from scipy.sparse import csr_array

from mundo.core.arrays import Array, has_entries
from mundo.methods.combined.kernels import dot_with_terms, values_at

_PENALTY = 2.0
_INTERCEPT = 3.0


def with_intercept(traits: Array) -> Array:
    return np.hstack([traits, np.full((len(traits), 1), _INTERCEPT, np.float32)])


class Ridge:
    """Fitted to the rows of `traits` that have labels, it predicts each row as if its gene had none."""

    def __init__(self, traits: Array, labels: csr_array, genes: Array, weights: Array | None = None) -> None:
        # One isoform stands for its gene, so that leaving one row out leaves the whole gene out.
        labelled = np.flatnonzero(has_entries(labels))
        fitted_genes, first = np.unique(genes[labelled], return_index=True)
        rows, stand_ins = labelled[first], np.full(len(genes), -1)
        stand_ins[fitted_genes] = rows
        self._traits, self._labels, self._stand_ins = traits, labels, stand_ins[genes]

        fitted = traits[rows]
        weighted = fitted if weights is None else fitted * weights[rows, None]
        gram = (weighted.T @ fitted).astype(np.float64) + _PENALTY * np.eye(traits.shape[1])
        self._inverse = np.linalg.inv(gram).astype(np.float32)
        self._coefficients = np.ascontiguousarray(csr_array(labels[rows].T) @ (weighted @ self._inverse))

    def predict(self, proteins: Array, terms: Array) -> Array:
        """For each protein's own `terms`. Any that is left out must have been fitted with a weight of 1."""
        traits, predicted = self._traits[proteins], np.empty(terms.shape, np.float32)
        at = np.flatnonzero(self._stand_ins[proteins] >= 0)
        # Sherman and Morrison's formula takes one row out of the fit.
        left_out = self._stand_ins[proteins[at]]
        own = self._traits[left_out]
        solved = own @ self._inverse
        pull = ((solved * traits[at]).sum(axis=1) / (1 - (solved * own).sum(axis=1)))[:, None]
        traits[at] += pull * own
        dot_with_terms(traits, self._coefficients, terms, predicted)
        predicted[at] -= pull * values_at(self._labels, left_out, terms[at])
        return predicted
