"""The MUNK co-embedding in closed form."""

import numpy as np
from scipy.linalg import solve

from mundo.core.arrays import Array
from mundo.core.network import Network
from mundo.core.relations import Ranking
from mundo.diffusion.nearest import smallest
from mundo.io.cache import cached


def _columns(network: Network, landmarks: Array, kernel: str) -> Array:
    from scipy.sparse.csgraph import connected_components

    adjacency = network.adjacency.astype(np.float32).toarray()
    degrees, identity = adjacency.sum(1), np.eye(len(network), dtype=np.float32)
    if kernel == "munk":
        matrix = identity + np.float32(0.05) * (np.diag(degrees) - adjacency)
    else:
        component = connected_components(network.adjacency, directed=False)[1]
        q = np.sqrt(degrees / np.bincount(component, degrees)[component]).astype(np.float32)
        matrix = identity - adjacency / np.sqrt(np.outer(degrees, degrees))
        matrix += np.outer(q, q) * (component[:, None] == component)
    return solve(matrix, identity[:, landmarks], assume_a="pos")


def closest(
    target: Network, model: Network, target_landmarks: Array, model_landmarks: Array, depth: int, kernel: str
) -> Ranking:
    def rank() -> dict[str, Array]:
        if not len(target_landmarks):
            return smallest(np.zeros((len(target), 0)), depth)
        near, far = _columns(target, target_landmarks, kernel), _columns(model, model_landmarks, kernel)
        return smallest(-(near @ solve(far[model_landmarks], far.T)), depth)

    ingredients = target.adjacency, model.adjacency, target_landmarks, model_landmarks, depth, kernel
    found = cached("munk-0", ingredients, rank)
    return Ranking(found["neighbours"], found["distances"])
