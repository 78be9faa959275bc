"""Diffusion state distance between all pairs."""

import numpy as np

from mundo.core.arrays import Array
from mundo.core.network import Network
from mundo.diffusion.components import SMALL, components, small_stacks, within
from mundo.diffusion.l1 import every_distance
from mundo.diffusion.limits import check_all_pairs, check_steps
from mundo.diffusion.states import all_states, small_distances


def all_pairs(network: Network, steps: int | None = None) -> Array:
    """A float32 matrix in the order of `network.names`. Proteins in different components are at infinity."""
    check_steps(steps)
    check_all_pairs(len(network))
    distances = np.full((len(network), len(network)), np.inf, np.float32)
    for alike in components(network.adjacency):
        if alike.shape[1] <= SMALL:
            for members, stack in small_stacks(network.adjacency, alike):
                distances[members[:, :, None], members[:, None]] = small_distances(stack, steps)
            continue
        for component in alike:
            every_distance(all_states(within(network.adjacency, component), steps), component, distances)
    return distances
