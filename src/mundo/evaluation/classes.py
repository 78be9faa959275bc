"""What both papers' protocols share: a fixed set of classes, on the network's largest component."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from mundo.core.annotations import Labels
from mundo.core.arrays import Array, keep_entries, row_of_each_entry
from mundo.core.errors import InputError
from mundo.core.ontology import Ontology
from mundo.core.species import Species


def largest_component(species: Species) -> Array:
    """For each protein, whether it is in it."""
    if not len(species.network):
        raise InputError(f"the papers' protocols need an interaction network, and {species.name} has none")
    _, component = connected_components(species.adjacency, directed=False)
    return component == np.bincount(component).argmax()


def in_largest_component(labels: csr_array, species: Species) -> csr_array:
    return keep_entries(labels, largest_component(species)[row_of_each_entry(labels)])


def as_classes(labels: Sequence[csr_array], ontology: Ontology, classes: Array) -> tuple[Ontology, tuple[Labels, ...]]:
    """The classes as flat categories, which compete in one ranking, and each species' labels among them."""

    def narrowed(matrix: csr_array) -> Labels:
        kept = matrix[:, classes].sorted_indices()
        nothing = csr_array(kept.shape, dtype=np.float32)
        return Labels(kept, nothing, nothing)

    return Ontology.flat(ontology.terms.gather(classes)), tuple(map(narrowed, labels))
