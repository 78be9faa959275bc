"""Bringing a species' terms in line with an ontology."""

from dataclasses import replace

import polars as pl

from mundo.core.annotations import Annotations
from mundo.core.errors import InputError
from mundo.core.ontology import Ontology
from mundo.core.species import Species
from mundo.io.ledger import Ledger, examples

PROTEIN_BINDING = "GO:0005515"


def resolve_terms(species: Species, ontology: Ontology) -> Species:
    """Follow merged and replaced ids. Drop, and count, unknown ids and direct annotations to "protein binding"."""
    rows, term = species.annotations.table, pl.col("term")
    if rows.is_empty():
        return species
    own = [reading for reading in species.readings if reading.role == "annotations"]
    ledger = Ledger(" and ".join(reading.source for reading in own) or species.name, format="merged")
    at = pl.Series(ontology.index(rows["term"]))
    rows = rows.with_columns(stated=term, term=ontology.terms.gather(at.set(at < 0, None)))
    unknown = rows.filter(term.is_null())["stated"].unique().sort()
    if rows["term"].null_count() == len(rows):
        cause = f"none of its terms ({examples(unknown)}) is in the ontology, which has {examples(ontology.terms)}"
        raise InputError(cause, ledger.source)
    if len(unknown):
        ledger.notes.append(f"{len(unknown):,} term(s) are obsolete or not in the ontology: {examples(unknown, 10)}")
    rows = ledger.drop(
        rows, {"term is not in the ontology": term.is_null(), "protein binding": term == PROTEIN_BINDING}
    )
    annotations = Annotations(rows.drop("stated"))
    if moved := int((rows["term"] != rows["stated"]).sum()):
        ledger.notes.append(f"{moved:,} row(s) had a merged or replaced term, which was followed")
        is_touched = (term != pl.col("stated")).any().over("protein")
        parts = rows.filter(~is_touched).drop("stated"), Annotations.of(rows.filter(is_touched)).table
        annotations = Annotations(parts[0].merge_sorted(parts[1], "protein"))
    elif not ledger.dropped:
        return species

    readings = list(species.readings)
    if len(own) == 1:
        ledger.source, ledger.sha256, ledger.format = own[0].source, own[0].sha256, own[0].format
        ledger.dropped["repeats a row"] += own[0].kept - ledger.dropped.total() - len(annotations)
        ledger.dropped.update(own[0].dropped)
        ledger.notes[:0] = own[0].notes
        readings[readings.index(own[0])] = ledger.reading("annotations", len(annotations))
    else:  # rows no longer know their file, so the files are counted together
        ledger.dropped["repeats a row"] += len(rows) - len(annotations)
        readings.append(ledger.reading("annotations", len(annotations)))
    details = species.proteins.to_frame().join(species.details, on="protein", how="left", maintain_order="left")
    return replace(species, annotations=annotations, details=details, readings=tuple(readings))
