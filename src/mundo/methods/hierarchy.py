"""Scores that respect the ontology."""

import numpy as np
from scipy.sparse import csr_array, vstack

from mundo.core.arrays import Array
from mundo.core.ontology import Ontology
from mundo.core.threads import blocks

_BLOCK_BYTES = 1 << 26


def with_ancestors(scores: csr_array, ontology: Ontology) -> csr_array:
    """Each score rises to every ancestor that scored less. Small types, such as bytes, are the fastest."""
    if ontology.is_flat or not scores.nnz:
        return scores
    terms, place, links = _links_upward(np.bincount(scores.indices, minlength=len(ontology)) > 0, ontology)
    parts = []
    for block in blocks(scores.shape[0], max(1, _BLOCK_BYTES // (len(terms) * scores.dtype.itemsize))):
        part = scores[block]
        size = part.shape[0]
        by_term = csr_array((part.data, place[part.indices], part.indptr), shape=(size, len(terms))).toarray("F").T
        rows = list(by_term)
        for child, parent in links:
            np.maximum(rows[parent], rows[child], out=rows[parent])
        filled = np.flatnonzero(by_term.ravel() != 0)
        term, protein = np.divmod(filled, size)
        parts.append(csr_array((by_term.take(filled), (protein, terms[term])), shape=part.shape))
    return vstack(parts, format="csr")


def _links_upward(used: Array, ontology: Ontology) -> tuple[Array, Array, list[tuple[int, int]]]:
    """The used terms and their ancestors, each term's place among them, and their links with children first."""
    children = np.flatnonzero(used)
    height = np.full(len(ontology), -1, np.int32)
    for level in range(len(ontology)):
        if not len(children):
            break
        height[children] = level
        children = np.unique(ontology.parents[children].indices)
    terms = np.flatnonzero(height >= 0)
    place = np.cumsum(height >= 0, dtype=np.int32) - 1
    child, parent = ontology.parents[terms].nonzero()
    order = np.argsort(height[terms[child]], kind="stable")
    return terms, place, list(zip(child[order].tolist(), place[parent[order]].tolist(), strict=True))
