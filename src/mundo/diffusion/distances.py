"""Diffusion state distance between all pairs."""

import numpy as np
from numba import njit
from scipy.linalg import inv
from scipy.sparse.csgraph import connected_components

from mundo.core.arrays import Array
from mundo.core.network import Network
from mundo.core.threads import blocks, parallel_map


@njit(nogil=True, cache=True, fastmath=True)
def _l1(states: Array, start: int, stop: int, out: Array) -> None:
    for v in range(start, len(states)):
        for u in range(start, min(stop, v)):
            total = np.float32(0)
            for k in range(states.shape[1]):
                total += abs(states[u, k] - states[v, k])
            out[u, v] = out[v, u] = total


def all_pairs(network: Network, steps: int | None = None) -> Array:
    distances = np.full((len(network), len(network)), np.inf, np.float32)
    count, component = connected_components(network.adjacency, directed=False)
    for number in range(count):
        members = np.flatnonzero(component == number)
        adjacency = network.adjacency[members][:, members]
        degrees = adjacency.sum(1)
        walk = (adjacency / degrees[:, None]).tocsr().astype(np.float32)
        states = identity = np.eye(len(members), dtype=np.float32)
        if steps is None:
            states = inv(identity - walk + (degrees / degrees.sum()).astype(np.float32))
        for _ in range(steps or 0):
            states = identity + walk @ states
        states, out = np.ascontiguousarray(states), np.zeros_like(identity)
        parallel_map(lambda rows, s=states, o=out: _l1(s, rows.start, rows.stop, o), blocks(len(members), 16))
        distances[np.ix_(members, members)] = out
    return distances
