"""Running methods on folds, and summing up their scores."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from mundo.core.annotations import Labels
from mundo.core.arrays import Array
from mundo.core.ontology import Ontology
from mundo.core.predictions import Scores
from mundo.core.progress import track
from mundo.evaluation.cafa import THRESHOLDS, Curve, Tally
from mundo.evaluation.splits import Fold, Runs
from mundo.methods.interface import Method, Task
from mundo.methods.parameters import Parameters
from mundo.methods.registry import method_named
from mundo.voters.nearness import Nearness


@dataclass(frozen=True)
class Entrant:
    """A method with its settings."""

    method: str
    parameters: Parameters = field(default_factory=Parameters)


@dataclass(frozen=True, eq=False)
class Marks:
    """One method's scores on one fold, by aspect."""

    metrics: dict[str, dict[str, float]]
    curves: dict[str, Curve]

    @classmethod
    def of(cls, tallies: dict[str, Tally]) -> Self:
        return cls(
            {aspect: each.metrics() | {"proteins": float(len(each.proteins))} for aspect, each in tallies.items()},
            {aspect: each.plain.curve() for aspect, each in tallies.items()},
        )


@dataclass(frozen=True, eq=False)
class Results:
    folds: pl.DataFrame
    """Columns method, run, fold, aspect, metric, value."""
    curves: pl.DataFrame
    """Columns method, aspect, threshold, precision, recall: means over the folds in which anything passed."""
    records: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What each method said of itself in its last fold."""

    @classmethod
    def of(cls, marks: Mapping[tuple[str, int, int], Marks], records: dict[str, dict[str, Any]]) -> Self:
        """From the marks of each method, run and fold."""
        rows = [
            (*key, aspect, metric, value)
            for key, mark in marks.items()
            for aspect, metrics in mark.metrics.items()
            for metric, value in metrics.items()
        ]
        grouped: dict[tuple[str, str], list[Curve]] = {}
        for (method, _, _), mark in marks.items():
            for aspect, curve in mark.curves.items():
                grouped.setdefault((method, aspect), []).append(curve)
        folds = pl.DataFrame(rows, ["method", "run", "fold", "aspect", "metric", "value"], orient="row")
        return cls(folds, pl.concat(_mean_curve(*key, curves) for key, curves in grouped.items()), records)

    @property
    def metrics(self) -> pl.DataFrame:
        """Columns method, aspect, metric, mean, sd: over the runs' means, or over the folds of a single run."""
        keys = ["method", "aspect", "metric"]
        unit = pl.when(pl.col("run").max().over("method") > 0).then("run").otherwise("fold").alias("unit")
        units = self.folds.with_columns(unit).group_by(*keys, "unit", maintain_order=True).agg(pl.mean("value"))
        return units.group_by(keys, maintain_order=True).agg(mean=pl.mean("value"), sd=pl.std("value"))


def _mean_curve(method: str, aspect: str, curves: list[Curve]) -> pl.DataFrame:
    answered = np.sum([curve.coverage > 0 for curve in curves], 0)
    columns = {
        "threshold": THRESHOLDS.round(2),
        "precision": np.sum([curve.precision for curve in curves], 0) / np.maximum(answered, 1),
        "recall": np.mean([curve.recall for curve in curves], 0),
    }
    frame = pl.DataFrame(columns).select(pl.lit(method).alias("method"), pl.lit(aspect).alias("aspect"), pl.all())
    return frame.filter(answered > 0)


@dataclass(frozen=True, eq=False)
class Experiment:
    """A protocol's labels, and its way of marking. Folds share `nearness`, so distances and hits are found once."""

    nearness: Nearness
    ontology: Ontology
    labels: tuple[Labels, ...]
    truth: csr_array
    """Target proteins by terms. No method sees it."""
    mark: Callable[[csr_array, Array], Marks]
    """From a method's scores and the tested proteins."""

    @property
    def labelled(self) -> Array:
        return np.diff(self.truth.indptr) > 0

    def predict(self, method: Method, parameters: Parameters, fold: Fold) -> Scores:
        labels = (self.labels[0].of_proteins(fold.known), *self.labels[1:])
        return method(Task(self.nearness, self.ontology, labels, fold.tested), parameters)

    def run(self, entrants: Mapping[str, Entrant], runs: Runs) -> Results:
        methods = {name: method_named(entrant.method) for name, entrant in entrants.items()}
        folds = [(run, number, fold) for run, split in enumerate(runs) for number, fold in enumerate(split)]
        jobs = [(name, *fold) for fold in folds for name in entrants]
        marks, records = {}, {}
        for name, run, number, fold in track(jobs, "Testing methods", len(jobs)):
            scores = self.predict(methods[name], entrants[name].parameters, fold)
            marks[name, run, number], records[name] = self.mark(scores.matrix, fold.tested), scores.record
        return Results.of(marks, records)
