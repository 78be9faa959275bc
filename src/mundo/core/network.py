"""An undirected protein interaction network."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from mundo.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Network:
    """Sorted names and a symmetric float64 adjacency matrix without self-loops. Every protein has an edge."""

    names: pl.Series
    adjacency: csr_array

    @classmethod
    def from_edges(cls, first: pl.Series, second: pl.Series, weights: Array | None = None) -> Self:
        """Self-loops are dropped, and a pair listed more than once keeps its greatest weight."""
        edges = pl.DataFrame({"a": first, "b": second, "weight": np.ones(len(first)) if weights is None else weights})
        edges = edges.filter(pl.col("a") != pl.col("b"))
        names = pl.concat([edges["a"].unique(), edges["b"].unique()]).unique().sort().cast(pl.String).rename("protein")
        a, b = (pl.col(end).cast(pl.Enum(names)).to_physical().cast(pl.Int32) for end in "ab")
        pairs = edges.group_by(low=pl.min_horizontal(a, b), high=pl.max_horizontal(a, b)).agg(pl.max("weight"))
        low, high, weight = (column.to_numpy() for column in pairs)
        upper = csr_array((weight.astype(np.float64), (low, high)), shape=(len(names), len(names)))
        return cls(names, upper + upper.T)

    @classmethod
    def empty(cls) -> Self:
        return cls(pl.Series("protein", [], pl.String), csr_array((0, 0)))

    def __len__(self) -> int:
        return len(self.names)

    @property
    def edge_count(self) -> int:
        return int(self.adjacency.nnz) // 2
