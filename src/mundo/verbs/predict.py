"""Predict the functions of a species' proteins."""

import platform
from collections.abc import Sequence
from dataclasses import asdict, replace
from os import PathLike
from typing import Any

import numpy as np
import polars as pl
import scipy

from mundo import __version__
from mundo.core.arrays import Array, entries_at, has_entries, keep_entries, row_of_each_entry
from mundo.core.predictions import Predictions, Scores
from mundo.evaluation.validation import validate
from mundo.io.taxa import check_taxon
from mundo.methods.interface import Task
from mundo.methods.parameters import Parameters
from mundo.methods.registry import DEFAULT, method_named
from mundo.report.caveats import caveats
from mundo.verbs.inputs import Study, load_study
from mundo.verbs.run import Run
from mundo.voters.nearness import LandmarkRule

File = str | PathLike[str]


def predict(
    target: Any = None,
    models: Any = (),
    ontology: Any = None,
    *,
    method: str = DEFAULT,
    constraints: Sequence[File] | File | None = None,
    lineage: File | None = None,
    **options: Any,
) -> Run:
    """Predict terms for every protein of `target`, a species folder or a `Species`, helped by the `models`.

    `options` are those of `load_study` (such as `network=`, `annotations=` and `hits=`) and the fields of
    `Parameters`. `constraints` and `lineage` name files to use in place of the downloaded taxon constraints.
    """
    parameters, inputs = Parameters.split(options)
    method_named(method)  # a misspelt name is refused before any file is read
    study = load_study(target, models, ontology, **inputs)
    return predict_study(study, method=method, parameters=parameters, constraints=constraints, lineage=lineage)


def predict_study(
    study: Study,
    *,
    method: str,
    parameters: Parameters,
    constraints: Sequence[File] | File | None = None,
    lineage: File | None = None,
) -> Run:
    nearness, target = study.nearness, study.nearness.target
    taxa = check_taxon(study.ontology, target.taxon, constraints=constraints, lineage=lineage)
    task = Task(nearness, study.ontology, study.labels, np.arange(len(target)), explained=True)
    scores = method_named(method)(task, parameters)

    rows, terms = row_of_each_entry(scores.matrix), scores.matrix.indices
    foreign, negated = taxa.forbidden[terms], np.zeros(len(terms), bool)
    suspect = np.flatnonzero(has_entries(study.labels[0].negated)[rows])
    negated[suspect] = entries_at(study.labels[0].negated, rows[suspect], terms[suspect])
    hits, landmarks, neighbours = nearness.consulted(
        LandmarkRule(parameters.coverage, parameters.identity), parameters.steps
    )
    record = {
        "versions": {"mundo": __version__, "python": platform.python_version()}
        | {library.__name__: library.__version__ for library in (np, scipy, pl)},
        "method": method,
        "parameters": parameters.record() | {"aligner": nearness.aligner},
        "inputs": [asdict(reading) for reading in study.readings],
        "taxon_constraints": taxa.record,
        "predictions_dropped": {"not found in this taxon": int(foreign.sum()), "known not to hold": int(negated.sum())},
        "notes": [*caveats(task, hits), *study.cautions, *([taxa.note] if taxa.note else [])],
    }
    if scores.held_out is not None:
        scores = replace(scores, held_out=None, validation=validate(task, method, scores.held_out))
    scores = _without(scores, foreign | negated)
    return Run(Predictions(scores, study.ontology, study.species, study.labels, hits, landmarks, neighbours, record))


def _without(scores: Scores, dropped: Array) -> Scores:
    if not dropped.any():
        return scores
    effects = {evidence: effect[~dropped] for evidence, effect in scores.effects.items()}
    return replace(scores, matrix=keep_entries(scores.matrix, ~dropped), effects=effects)
