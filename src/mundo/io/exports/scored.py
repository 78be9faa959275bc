"""The layouts that hold each score: CAFA's, and Parquet."""

from pathlib import Path

import numpy as np
import polars as pl

from mundo.core.arrays import row_of_each_entry
from mundo.io.exports.selection import Selection, stored_in

_THOUSANDTHS = pl.Series("score", [f"{max(step, 1) / 1000:.3f}" for step in range(1001)])
"""CAFA takes three decimals and no zero. Looking a score's text up is quicker than formatting it."""


def write_cafa(selection: Selection, path: Path) -> None:
    scores = selection.scores
    rows = pl.LazyFrame(
        {
            "row": row_of_each_entry(scores),
            "term": scores.indices,
            "score": np.rint(scores.data * 1000).astype(np.int16),
        }
    )
    rows.select(
        pl.lit(selection.names).gather(pl.col("row")),
        pl.lit(selection.terms.rename("term")).gather(pl.col("term")),
        pl.lit(_THOUSANDTHS).gather(pl.col("score")),
    ).collect().write_csv(path, separator="\t", include_header=False, quote_style="never")


def write_parquet(selection: Selection, path: Path) -> None:
    scores, ontology = selection.scores, selection.ontology
    knowledge = stored_in(selection.known, scores).astype(np.int8) + stored_in(selection.experimental, scores)
    columns = {
        selection.by: selection.names.gather(row_of_each_entry(scores)),
        "term": ontology.terms.gather(scores.indices),
        "name": ontology.names.gather(scores.indices),
        "aspect": pl.Series(ontology.aspects).gather(ontology.aspect_of[scores.indices]),
        "score": scores.data,
        "known": pl.Series([None, "electronic", "experimental"]).gather(knowledge),
    }
    pl.DataFrame(columns).write_parquet(path)
