"""Formats of hits and orthologs."""

import re
from dataclasses import replace

from mundo.core.errors import InputError
from mundo.io.layouts.edge_lists import locate_pairs
from mundo.io.sheet import Sheet, plain
from mundo.io.table import NUMBER, Fields, Layout

# Each field's names in BLAST's and DIAMOND's options, in BLAST's "# Fields:" line and in MMseqs2.
_HIT_COLUMNS = {
    "query": "qseqid|qacc(ver)?|query(id|acc|accver)?",
    "subject": "sseqid|sacc(ver)?|(subject|target)(id|acc|accver)?",
    "identity": "pident|fident|identity",
    "bits": "bitscore|bits",
    "query_start": "qstart",
    "query_end": "qend",
    "subject_start": "sstart|tstart",
    "subject_end": "send|tend",
    "query_length": "qlen|querylength",
    "subject_length": "slen|tlen|subjectlength",
}
_STANDARD = "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore"
_STANDARD_ROW = rf"\S+\t\S+\t{NUMBER}(\t\d+(\.0)?){{7}}\t{NUMBER}\t{NUMBER}(\t|$)"
_NEEDED = ("query", "subject", "bits")


def hit_layout(columns: str | None) -> Layout:
    """BLAST tabular, with the columns that the user names, or else that the file names, or else the usual twelve."""

    def locate(sheet: Sheet) -> Sheet | None:
        if named := sheet.under_names(*(_HIT_COLUMNS[name] for name in _NEEDED[:2])):
            return named
        stated = next(
            (line.partition(":")[2] for line in sheet.text.head if line.lstrip('"').startswith("# Fields:")), None
        )
        if columns:
            names = re.split(r"[\s,]+", re.sub(r"^\s*[67]\s", "", columns).replace("std", _STANDARD).strip())
        elif stated:
            names = stated.split(",")
        elif sheet.rows or sheet.text.kind is None:
            table = sheet.from_pattern(_STANDARD_ROW)
            if not table and sheet.width > 2:
                cause = "does not have BLAST's usual 12 columns: name its columns with --hit-columns"
                raise InputError(cause, sheet.text.name)
            return table and replace(table, header=_STANDARD.split())
        else:
            names = _STANDARD.split()
        table = sheet.from_row(lambda cells: len(cells) >= len(names)) or sheet
        return replace(table, header=[plain(name) for name in names])

    def fields(column: Sheet) -> Fields:
        if missing := [name for name in _NEEDED if not column.find(_HIT_COLUMNS[name])]:
            raise InputError(f"has no column of {missing[0]}: hits need qseqid, sseqid and bitscore", column.text.name)
        return {name: column(pattern) for name, pattern in _HIT_COLUMNS.items()}

    return Layout("blast", fields, locate=locate)


def _groups(column: Sheet) -> Fields:
    """A column a species, and in each cell a list of its proteins."""
    others = column.find_all("orthogroup|hog|og|genetreeparentclade|species|")
    species = [at for at in range(1, len(column.header) + 1) if at not in others]
    return {f"members{number}": column(at).str.extract_all("[^, ]+") for number, at in enumerate(species, 1)}


def _pairs(column: Sheet) -> Fields:
    return {f"members{at}": column(at).str.extract_all("[^,; ]+") for at in (1, 2)}


ORTHOLOGS = (
    Layout("orthofinder", _groups, header=("orthogroup|hog",), least_columns=2),
    Layout("pairs", _pairs, locate=locate_pairs),
)
