"""Who is near whom. None of this depends on labels, so it is computed once and shared by folds and methods."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from mundo.core.arrays import Array

HIT_SCHEMA = pl.Schema(
    {
        "query": pl.Int32,
        "subject": pl.Int32,
        "bits": pl.Float32,
        "identity": pl.Float32,
        "query_coverage": pl.Float32,
        "subject_coverage": pl.Float32,
    }
)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Each protein's nearest others, nearest first. Short rows end in -1 and infinity."""

    neighbours: Array
    """Proteins by depth, int32."""
    distances: Array
    """The same shape, float32. Where larger is closer, as in MUNK, the similarity negated."""
    exact: bool = True

    def lifted(self, rows: Array, columns: Array, count: int) -> "Ranking":
        """Renumbered from a network's proteins to a species' `count`, which `rows` and `columns` map to."""
        neighbours = np.full((count, self.neighbours.shape[1]), -1, np.int32)
        distances = np.full(neighbours.shape, np.inf, np.float32)
        neighbours[rows], distances[rows] = np.append(columns, -1)[self.neighbours], self.distances
        return Ranking(neighbours, distances, self.exact)


@dataclass(frozen=True, eq=False)
class Hits:
    """Sequence matches: a row of `HIT_SCHEMA` a pair, by query and then best first. No protein hits itself.

    Identity and coverage are fractions; coverage is NaN where the source cannot tell.
    """

    table: pl.DataFrame

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Self:
        """Keeps each pair's best row."""
        rows = rows.select(HIT_SCHEMA.names()).cast(HIT_SCHEMA)
        rows = rows.sort("query", -pl.col("bits"), "subject", -pl.col("identity"), -pl.col("query_coverage"))
        return cls(rows.unique(["query", "subject"], keep="first", maintain_order=True))

    @classmethod
    def empty(cls) -> Self:
        return cls(pl.DataFrame(schema=HIT_SCHEMA))

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, column: str) -> Array:
        return self.table[column].to_numpy()

    def lifted(self, queries: Array, subjects: Array) -> "Hits":
        """Renumbered from two proteomes to their species."""
        return Hits(self.table.with_columns(query=queries[self["query"]], subject=subjects[self["subject"]]))

    def reciprocal_best(self) -> "Hits":
        """The pairs in which each is the other's best hit; ties go to the first by name."""
        best_first = self.table.sort(-pl.col("bits"), "query", "subject")
        mutual = best_first.filter(pl.col("query").is_first_distinct() & pl.col("subject").is_first_distinct())
        return Hits(mutual.sort("query"))


@dataclass(frozen=True, eq=False)
class Landmarks:
    """One-to-one pairs that join two networks. Each pair is a hit from target to model, with NaN for unknowns."""

    pairs: Hits
    rule: str
    """How they were chosen, in plain words."""
