"""GO's taxon constraints: the terms that a species cannot have, such as heart development in a fungus.

A constraint says that a term is only, or never, found in a taxon or in a union of taxa, and binds the term's
descendants too. Three layouts are read, in any number of files:

- OBO with `relationship: RO:0002162 NCBITaxon:2759` (only in) and `property_value: RO:0002161 ...` (never in)
- OBO that defines unions, with `union_of: NCBITaxon:2`
- GO's tables of term, label and taxon, where only the file's name says "only" or "never"
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from mundo.core.arrays import Array
from mundo.core.errors import InputError
from mundo.core.ontology import Ontology
from mundo.io.downloads import go_taxon_constraints
from mundo.io.services.taxonomy import find_taxon

File = str | PathLike[str]

_ROOT, _CELLULAR, _VIRUSES = 1, 131567, 10239
_DOMAINS = {2, 2157, 2759}
_RELATIONS = dict.fromkeys(["RO:0002162", "RO:0002160", "in_taxon", "only_in_taxon"], "only") | {
    "RO:0002161": "never",
    "never_in_taxon": "never",
    "union_of:": "union",
}
_TAXON = r"NCBITaxon[:_](?:Union[:_])?\d+"


@dataclass(frozen=True, eq=False)
class TaxonCheck:
    forbidden: Array
    """For each term, whether it or an ancestor breaks a constraint."""
    checked: bool
    note: str
    """What the user should know; empty where the labels are not GO terms."""
    record: dict[str, Any] = field(default_factory=dict)


def check_taxon(
    ontology: Ontology,
    taxon: int | None,
    *,
    constraints: File | Sequence[File] | None = None,
    lineage: File | None = None,
) -> TaxonCheck:
    """What is not given as a file is downloaded, or taken from the cache. If that fails, nothing is forbidden."""
    if ontology.is_flat or not ontology.terms.str.starts_with("GO:").any():
        return TaxonCheck(np.zeros(len(ontology), bool), False, "", {"taxon": taxon, "checked": False})
    files = [Path(file) for file in ([constraints] if isinstance(constraints, str | PathLike) else constraints or ())]
    rules = [_read_rules(file) for file in files]
    if rules and not any((table["relation"] != "union").any() for table in rules):
        raise InputError("defines unions of taxa but no constraints; give GO's constraints as well", files[0])
    ancestry = _read_lineage(Path(lineage)) if lineage else set()
    try:
        if not ancestry:
            if taxon is None:
                return _unchecked(ontology, taxon, "the target's taxon is unknown; give it with --taxon")
            found = find_taxon(taxon, needed=False)
            ancestry = {taxon, found.id, *found.ancestors}
        if not rules:
            files = go_taxon_constraints()
            rules = [_read_rules(file) for file in files]
    except InputError as error:
        return _unchecked(ontology, taxon, f"give them with --constraints and --lineage, or go online. {error}")
    return _apply(ontology, taxon, pl.concat(rules), ancestry, files)


def _unchecked(ontology: Ontology, taxon: int | None, why: str) -> TaxonCheck:
    note = f"GO's taxon constraints could not be checked, so some terms may not suit the species: {why}."
    return TaxonCheck(np.zeros(len(ontology), bool), False, note, {"taxon": taxon, "checked": False, "reason": why})


def _apply(
    ontology: Ontology, taxon: int | None, rules: pl.DataFrame, ancestry: set[int], files: list[Path]
) -> TaxonCheck:
    unions = rules.filter(relation="union")
    within = {f"NCBITaxon:{number}" for number in {_ROOT, *ancestry, *([_CELLULAR] if ancestry & _DOMAINS else [])}}
    while wider := {union for union, _, member in unions.rows() if member in within} - within:
        within |= wider
    undefined = pl.col("taxon").str.contains("Union") & ~pl.col("taxon").is_in(unions["subject"].to_list())
    constraints = rules.filter(pl.col("relation") != "union")
    usable = constraints.filter(~undefined)
    broken = usable.filter(pl.col("taxon").is_in(list(within)) == (pl.col("relation") == "never"))
    terms, direct = ontology.index(broken["subject"].unique()), np.zeros(len(ontology), np.float32)
    direct[terms[terms >= 0]] = 1
    forbidden = ontology.ancestors @ direct > 0

    note = f"GO's taxon constraints rule out {forbidden.sum():,} terms for this species."
    if skipped := len(constraints) - len(usable):
        note += f" Constraints on unions of taxa ({skipped:,}) were skipped; add go-taxon-groupings.obo."
    if taxon is not None and taxon not in ancestry:
        note += f" The given lineage does not hold the target's taxon, {taxon}; check that it is the right one."
    record = {
        "taxon": taxon,
        "checked": True,
        "lineage": sorted(ancestry),
        "constraints": len(usable),
        "forbidden_terms": int(forbidden.sum()),
        "sha256": {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files},
    }
    return TaxonCheck(forbidden, True, note, record)


def _read_rules(path: Path) -> pl.DataFrame:
    """Columns subject (a term or a union), relation (only, never or union) and taxon."""
    lines, line = _lines(path).to_frame("line"), pl.col("line")
    if (lines["line"].str.starts_with("[Term]")).any():
        words = pl.col("line").str.splitn(" ", 4).struct.rename_fields(["tag", "first", "second", "rest"])
        is_union = pl.col("tag") == "union_of:"
        rows = (
            lines.filter(line.str.starts_with("id: ") | line.str.contains("NCBITaxon", literal=True))
            .select(words.struct.unnest())
            .select(
                subject=pl.when(tag="id:").then("first").forward_fill(),
                relation=pl.when(is_union).then("tag").otherwise("first").replace_strict(_RELATIONS, default=None),
                taxon=pl.when(is_union).then("first").otherwise("second"),
            )
        )
    else:
        kinds = [kind for kind in ("only", "never") if kind in path.name.lower()]
        rows = lines.select(
            subject=line.str.extract(r'^"?(GO:\d+)'),
            relation=pl.lit(kinds[0] if len(kinds) == 1 else None, pl.String),
            taxon=line.str.extract(f"({_TAXON})"),
        )
        if len(kinds) != 1 and len(rows.drop_nulls(["subject", "taxon"])):
            raise InputError("a table of constraints needs only_in_taxon or never_in_taxon in its name", path)
    rows = rows.drop_nulls().filter(pl.col("taxon").str.starts_with("NCBITaxon"))
    if rows.is_empty():
        raise InputError("holds no taxon constraints and no unions of taxa", path)
    # GO spells a union in two ways.
    return rows.with_columns(pl.col("taxon").str.replace("NCBITaxon:Union_", "NCBITaxon_Union:", literal=True))


def _read_lineage(path: Path) -> set[int]:
    """Every field that is a taxon id. Names may stand beside them, as in `taxonkit lineage -t`."""
    fields = re.split(r"[\t\n,;]", re.sub(r"(?i)(NCBI)?taxon[:_]", "", "\n".join(_lines(path))))
    ids = {int(number) for field in fields if re.fullmatch(r"[\d\s]+", field) for number in field.split()}
    if not ids & {*_DOMAINS, _VIRUSES}:
        # A part of a lineage would break nearly every "only in" constraint.
        raise InputError("is not a whole lineage: it needs the taxon ids up to the domain, such as 2759 or 2", path)
    return ids


def _lines(path: Path) -> pl.Series:
    try:
        return pl.Series(path.read_text("utf-8-sig").splitlines(), dtype=pl.String)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {error}", path) from error
