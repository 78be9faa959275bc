"""Each protein's nearest others by diffusion state distance."""

import numpy as np

from mundo.core.arrays import Array
from mundo.core.network import Network
from mundo.core.relations import Ranking
from mundo.diffusion.distances import all_pairs
from mundo.io.cache import cached


def smallest(values: Array, depth: int) -> dict[str, Array]:
    values = np.pad(values, ((0, 0), (0, max(0, depth - values.shape[1]))), constant_values=np.inf)
    order = np.argsort(values, axis=1, kind="stable")[:, :depth]
    distances = np.take_along_axis(values, order, 1).astype(np.float32)
    return {"neighbours": np.where(np.isinf(distances), -1, order).astype(np.int32), "distances": distances}


def nearest(network: Network, depth: int, steps: int | None = None) -> Ranking:
    def rank() -> dict[str, Array]:
        distances = all_pairs(network, steps)
        np.fill_diagonal(distances, np.inf)
        return smallest(distances, depth)

    found = cached("nearest-0", (network.adjacency, depth, steps), rank)
    return Ranking(found["neighbours"], found["distances"])
