"""One annotation input, from its rows to `Annotations` rows under the input's own ids."""

from dataclasses import dataclass

import polars as pl

from mundo.core.annotations import SCHEMA, Annotations
from mundo.core.errors import InputError
from mundo.core.species import Reading
from mundo.io import limits
from mundo.io.ids import Roster, main_taxon, same_species
from mundo.io.layouts.annotations import ANNOTATIONS, CODE_OF_ECO, ELECTRONIC_FORMATS, EXPERIMENTAL, KNOWN_CODES
from mundo.io.layouts.networks import DATABASES
from mundo.io.ledger import Ledger, examples
from mundo.io.options import ReadOptions
from mundo.io.table import Table
from mundo.io.text import Text

_ABOUT = ("symbol", "description", "aliases", "synonyms", "taxon")
_NO_LABEL = ("#", "NA", "N/A", "NaN", "nan", "None")
_NOT_PROTEIN = "(?i)complex|(?:^|[^m]|tm)rna|ribozyme"


@dataclass(frozen=True, eq=False)
class AnnotationInput:
    rows: pl.DataFrame
    """Distinct sorted rows of the annotation `SCHEMA`."""
    roster: Roster
    reading: Reading


def read_annotations(text: Text, options: ReadOptions) -> AnnotationInput:
    """A row with several terms counts as one for each."""
    text.expect("a table of annotations", "a GO annotation file")
    says_gaf = text.kind and "gaf-version" in "".join(text.head[:50]).lower()
    name = options.annotations_format or ("gaf" if says_gaf else None)
    table = Table(text, ANNOTATIONS, "a table of annotations", name=name)
    ledger = table.ledger
    if text.kind and ledger.format not in ("gaf", "gpad") and not name:
        raise InputError("is headed as GPAD, but its rows are not GPAD's", text.name)
    if ledger.format == "table" and any(layout.find(table.top) for layout in DATABASES):
        raise InputError("is a network, not a table of annotations", text.name)
    default = "electronic" if ledger.format in ELECTRONIC_FORMATS else "experimental"
    uncoded_is_experimental = (options.evidence or default) == "experimental"
    parts, described = [], []
    for block in table.blocks():
        rows = _one_term_each(block, ledger)
        if "taxon" in rows.columns:
            rows = _per_value(rows, "taxon", pl.col("taxon").str.extract("([0-9]+)").cast(pl.Int32, strict=False))
            rows = _of_species(rows, ledger, options.taxon) if ledger.format == "gene2go" else rows
        if "type" in rows.columns:
            rows = _per_value(rows, "type", pl.col("type").str.contains(_NOT_PROTEIN))
            rows = ledger.drop(rows, {"about an RNA or a complex": pl.col("type")})
        described.append(rows.select(*(name for name in _ABOUT if name in rows.columns), id="protein").unique())
        parts.append(_judged(rows, ledger, uncoded_is_experimental))
    rows, about = pl.concat(parts), pl.concat(described).unique()

    taxon = None
    if "taxon" in about.columns:
        if options.taxon and len(own := about.filter(same_species(pl.col("taxon"), options.taxon))):
            rows = ledger.drop(rows, {"of another species": ~pl.col("protein").is_in(own["id"].implode())})
            about = own
        taxon = main_taxon(about["taxon"])
    distinct = Annotations.of(rows).table
    ledger.dropped["repeats a row"] += len(rows) - len(distinct)
    if about.is_empty() and +ledger.dropped:
        raise ledger.nothing_left("annotations")
    if about["id"].n_unique() > limits.PROTEINS:
        raise InputError(f"has more than the limit of {limits.PROTEINS:,} proteins: give --taxon", text.name)
    if strange := sorted(set(distinct["evidence"].unique()) - {"", *KNOWN_CODES}):
        ledger.notes.append(f"evidence that is no GO code counts as electronic: {examples(strange)}")
    if "symbol" in about.columns and (taxon or about["taxon"].n_unique() < 2):
        about = about.with_columns(gene="symbol")
    roster = Roster.of("annotations", text.name, about, taxon=taxon)
    return AnnotationInput(distinct, roster, ledger.reading("annotations", len(distinct)))


def _per_value(rows: pl.DataFrame, column: str, change: pl.Expr) -> pl.DataFrame:
    """`change` to a column that has few distinct values, worked out once for each."""
    values = rows.select(pl.col(column).unique()).with_columns(new=change)
    if len(values) < 2:
        return rows.with_columns(pl.lit(values["new"].first(), values["new"].dtype).alias(column))
    new = pl.col(column).replace_strict(values[column], values["new"], return_dtype=values["new"].dtype)
    return rows.with_columns(new)


def _one_term_each(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    if rows.schema["protein"] != pl.String:
        rows = ledger.drop(rows.explode("protein", empty_as_null=True), {"empty set": pl.col("protein").is_null()})
    cause = "is cut short, or has another separator than the rest of the file"
    ledger.refuse(rows, pl.col("protein").is_null(), f"names no protein: it {cause}")
    if rows.schema["term"] != pl.String:
        rows = rows.explode("term", empty_as_null=True)
    elif ledger.format != "gmt":
        ledger.refuse(rows, pl.col("term").is_null(), f"has no term: it {cause}")
    if ledger.format in ("gaf", "gpad"):
        ledger.refuse(rows, pl.col("evidence").is_null(), f"has no evidence code: it {cause}")
    if ledger.format in ("table", "topgo"):
        ledger.refuse(rows, pl.col("protein").str.contains("GO:[0-9]{7}"), f"{cause}: {{protein}}")
    if not rows["term"].str.starts_with("GO:").all():
        rows = rows.with_columns(pl.col("term").str.replace("^(?i-u:GO)[:_]([0-9]+)$", "GO:$1"))
    return rows


def _of_species(rows: pl.DataFrame, ledger: Ledger, taxon: int | None) -> pl.DataFrame:
    """gene2go holds every species, and is too large to sort that out afterwards."""
    if taxon:
        return ledger.drop(rows, {"of another species": ~same_species(pl.col("taxon"), taxon)})
    if len(taxa := rows["taxon"].unique().sort()) > 1:
        raise InputError(f"holds several species ({examples(taxa)}): choose one with --taxon", ledger.source)
    return rows


def _judged(rows: pl.DataFrame, ledger: Ledger, uncoded_is_experimental: bool) -> pl.DataFrame:
    evidence, term = pl.col("evidence"), pl.col("term")
    rows = rows.with_columns(
        pl.lit(None, pl.String).alias(n) for n in ("evidence", "qualifier") if n not in rows.columns
    )
    rows = rows.select("protein", "term", "evidence", "qualifier")
    code = evidence.str.to_uppercase().replace(CODE_OF_ECO | dict.fromkeys(("NA", "NAN"), "")).fill_null("")
    rows = _per_value(rows, "evidence", code)
    negation = pl.col("qualifier").str.contains(r"(?i-u)(?:^|\|) *(?:NOT(?:$|[| _])|true$)").fill_null(False)
    rows = _per_value(rows, "qualifier", negation)
    rows = ledger.drop(rows, {"no term": term.is_null() | term.is_in(_NO_LABEL), "no data (ND)": evidence == "ND"})
    experimental = evidence.is_in([*EXPERIMENTAL, ""] if uncoded_is_experimental else EXPERIMENTAL)
    return rows.with_columns(experimental=experimental, negated="qualifier").select(SCHEMA.names())
