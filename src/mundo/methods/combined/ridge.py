"""Ridge regression from proteins' traits to all of an aspect's terms at once."""

import numpy as np
from scipy.sparse import csr_array

from mundo.core.arrays import Array, has_entries
from mundo.methods.combined.kernels import add_products, times_dense, values_at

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
        rows, place = labelled[first], np.full(len(genes), -1)
        place[fitted_genes] = np.arange(len(rows))
        fitted = traits[rows]
        weighted = fitted if weights is None else fitted * weights[rows, None]
        gram = (weighted.T @ fitted).astype(np.float64) + _PENALTY * np.eye(traits.shape[1])
        solved = weighted @ np.linalg.inv(gram).astype(np.float32)
        self._coefficients = times_dense(labels[rows].T, solved)

        # Sherman and Morrison's formula takes one row out of the fit: `_pull` times that row's residual.
        self._traits, self._labels = traits, labels
        self._stand_ins, self._pull = np.arange(len(genes)), np.zeros(len(genes), np.float32)
        leverage = np.einsum("ij,ij->i", solved, fitted)
        self._pull[rows] = leverage / (1 - leverage)
        isoforms = np.setdiff1d(np.flatnonzero(place[genes] >= 0), rows)
        at = place[genes[isoforms]]
        self._stand_ins[isoforms] = rows[at]
        self._pull[isoforms] = np.einsum("ij,ij->i", solved[at], traits[isoforms]) / (1 - leverage[at])

    def predict(self, proteins: Array, terms: Array) -> Array:
        """For each protein's own row of `terms`."""
        stand_ins, pull = self._stand_ins[proteins], self._pull[proteins, None]
        predicted = -pull * values_at(self._labels, stand_ins, terms)
        add_products(self._traits[proteins] + pull * self._traits[stand_ins], self._coefficients, terms, predicted)
        return predicted
