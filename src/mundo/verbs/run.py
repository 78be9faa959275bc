"""What a prediction gives back."""

import json
from collections.abc import Callable, Iterable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from mundo.core.errors import InputError
from mundo.core.predictions import Predictions
from mundo.core.threads import parallel_map
from mundo.io import saved_run
from mundo.io.atomic import whole_folder
from mundo.io.exports import FILE_NAMES, check_exports, write_exports
from mundo.io.spreadsheet import write_table
from mundo.report.findings import Findings
from mundo.report.record import run_record, summary
from mundo.report.tables import landmark_table, prediction_table, protein_table

if TYPE_CHECKING:
    import pandas as pd

EXPORT_FILES = tuple(name for names in FILE_NAMES.values() for name in names)


class Run:
    """A finished prediction, fresh from `predict` or opened with `open_run`."""

    def __init__(self, predictions: Predictions) -> None:
        self.predictions = predictions

    @cached_property
    def findings(self) -> Findings:
        return Findings(self.predictions)

    @cached_property
    def proteins(self) -> pl.DataFrame:
        """The rows of proteins.tsv."""
        return protein_table(self.findings)

    @cached_property
    def landmarks(self) -> pl.DataFrame:
        """The rows of landmarks.tsv."""
        return landmark_table(self.predictions)

    @cached_property
    def record(self) -> dict[str, Any]:
        """All of run.json."""
        return run_record(self.findings, self.proteins)

    def to_polars(self) -> pl.DataFrame:
        """The rows of predictions.tsv."""
        return prediction_table(self.findings)

    def to_pandas(self) -> "pd.DataFrame":
        """The rows of predictions.tsv. Needs `mundo[pandas]`."""
        return self.to_polars().to_pandas()

    def summary(self) -> str:
        return summary(self.record)

    def write(
        self,
        folder: str | PathLike[str],
        *,
        export: str | Iterable[str] = (),
        cutoff: float | None = None,
        by: str = "protein",
    ) -> None:
        """Write the tables, the report, the saved run and any exports; all of them, or none."""
        formats = check_exports(export, self.predictions.ontology, cutoff=cutoff, by=by)
        record = self.record  # what the writers share is worked out before they part
        with whole_folder(Path(folder), outdated=EXPORT_FILES) as new:
            writers: list[Callable[[], object]] = [
                lambda: saved_run.save_run(self.predictions, new / saved_run.FILE_NAME),
                lambda: write_exports(self.predictions, new, formats, cutoff=cutoff, by=by),
                lambda: write_table(self.to_polars(), new / "predictions.tsv"),
                lambda: write_table(self.proteins, new / "proteins.tsv"),
                lambda: write_table(self.landmarks, new / "landmarks.tsv"),
                lambda: (new / "run.json").write_text(json.dumps(record, indent=2) + "\n"),
            ]
            parallel_map(lambda write: write(), writers, "Writing the results")


def open_run(folder: str | PathLike[str]) -> Run:
    """The run that `predict` wrote to a folder. Only its run.mundo is read, and that file may be named instead."""
    path = Path(folder)
    if path.is_dir():
        path /= saved_run.FILE_NAME
        if not path.exists():
            raise InputError(f"holds no {path.name}; give a folder that mundo predict wrote", folder)
    return Run(saved_run.load_run(path))
