"""Random ontologies in which terms have several parents, and random scores."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from mundo.core.arrays import indicator
from mundo.core.ontology import GO_ASPECTS, Ontology


def random_go(seed, size=20):
    """Each aspect has `size` terms, numbered in no relation to their depth."""
    rng = np.random.default_rng(seed)
    numbers = rng.permutation(3 * size).reshape(3, size)
    links = np.array([(own[i], own[j]) for own in numbers for i in range(1, size) for j in rng.integers(0, i, 2)])
    terms = pl.Series("term", [f"GO:{number:07}" for number in range(3 * size)])
    aspect_of = (numbers.ravel().argsort() // size).astype(np.int8)
    return Ontology(terms, terms, GO_ASPECTS, aspect_of, indicator(*links.T, (len(terms), len(terms))))


def random_matrix(rng, shape, density):
    """Scores of two decimals, so that many lie on a threshold."""
    return csr_array(rng.integers(1, 101, shape) / 100 * (rng.random(shape) < density))
