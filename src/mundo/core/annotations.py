"""What is known about proteins: as rows, and as the matrices that vote."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import polars as pl
from scipy.sparse import csr_array

from mundo.core.arrays import Array, binary, indicator, keep_entries, positions, row_of_each_entry
from mundo.core.ontology import Ontology

EXPERIMENTAL_CODES = ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP", "TAS", "IC")
SCHEMA = pl.Schema(
    {"protein": pl.String, "term": pl.String, "evidence": pl.String, "experimental": pl.Boolean, "negated": pl.Boolean}
)


@dataclass(frozen=True, eq=False)
class Labels:
    """A species' proteins by an ontology's terms, as float32 ones."""

    experimental: csr_array
    electronic: csr_array
    negated: csr_array
    """What a protein is known not to have. It never votes."""

    @cached_property
    def either(self) -> csr_array:
        return binary(self.experimental + self.electronic)

    def propagated(self, ontology: Ontology) -> "Labels":
        """Terms rise to their ancestors, and negations sink to their descendants."""
        up, down = ontology.propagate, ontology.with_descendants
        return Labels(up(self.experimental), up(self.electronic), down(self.negated))

    def of_proteins(self, kept: Array) -> "Labels":
        """The same shape, with every row of the proteins not marked in `kept` emptied."""
        return Labels(*(keep_entries(matrix, kept[row_of_each_entry(matrix)]) for matrix in self._matrices))

    def of_terms(self, kept: Array) -> "Labels":
        return Labels(*(keep_entries(matrix, kept[matrix.indices]) for matrix in self._matrices))

    @property
    def _matrices(self) -> tuple[csr_array, ...]:
        return self.experimental, self.electronic, self.negated


@dataclass(frozen=True, eq=False)
class Annotations:
    """Direct annotations: distinct sorted rows of `SCHEMA`. `evidence` is a GO code, or empty where none was given."""

    table: pl.DataFrame

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Self:
        return cls(rows.select(SCHEMA.names()).cast(SCHEMA).unique().sort(SCHEMA.names()))

    @classmethod
    def empty(cls) -> Self:
        return cls(pl.DataFrame(schema=SCHEMA))

    def __len__(self) -> int:
        return len(self.table)

    def labels(self, proteins: pl.Series, ontology: Ontology) -> Labels:
        """The rows as matrices, not yet propagated. Rows of other proteins or unknown terms are left out."""
        rows, terms = positions(proteins, self.table["protein"]), ontology.index(self.table["term"])
        experimental, negated = self.table["experimental"].to_numpy(), self.table["negated"].to_numpy()

        def matrix(kind: Array) -> csr_array:
            chosen = kind & (rows >= 0) & (terms >= 0)
            return indicator(rows[chosen], terms[chosen], (len(proteins), len(ontology)))

        return Labels(matrix(experimental & ~negated), matrix(~experimental & ~negated), matrix(negated))
