"""Invented inputs, of sizes and shapes that the real data lacks."""

from pathlib import Path

import numpy as np
import polars as pl

RESIDUES = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", np.uint8)


def modular_edges(proteins, edges):
    """Half the edges lie inside modules of about 100 proteins, and degrees have a heavy tail, as in real networks."""
    rng = np.random.default_rng(0)
    reach = np.cumsum(rng.lognormal(0, 1, proteins))
    draws = int(1.3 * edges)  # some are repeats
    first = rng.random(draws) * reach[-1]
    module = 100 * reach[-1] / proteins
    near = np.minimum((first // module + rng.random(draws)) * module, reach[-1])
    second = np.where(rng.random(draws) < 0.6, near, rng.random(draws) * reach[-1])
    pairs = np.sort(reach.searchsorted([first, second]), axis=0)
    pairs = rng.permutation(np.unique(pairs[:, pairs[0] < pairs[1]].T @ [proteins, 1]))[:edges]
    return rng.permutation(proteins)[np.column_stack(np.divmod(pairs, proteins))]


def chain_edges(proteins):
    return np.arange(proteins - 1)[:, None] + [0, 1]


def name_of(numbers):
    return "G" + pl.Series(numbers).cast(pl.String).str.zfill(6)


def write_network(path: Path, edges, weights=None) -> Path:
    table = pl.DataFrame({"a": name_of(edges[:, 0]), "b": name_of(edges[:, 1])})
    if weights is not None:
        table = table.with_columns(weight=weights)
    table.write_csv(path, separator="\t", include_header=False, float_precision=3)
    return path


def awkward_networks(folder: Path, proteins: int) -> dict[str, Path]:
    rng, chain = np.random.default_rng(0), chain_edges(proteins)
    dense = np.argwhere(np.triu(rng.random((proteins, proteins)) < 0.1, 1))
    pieces = chain_edges(10 * proteins)
    pieces = pieces[rng.random(len(pieces)) < 0.8]
    shapes = {
        f"a chain of {proteins:,}": (chain,),
        f"a star of {proteins:,}": (chain * [0, 1],),
        f"{10 * proteins:,} in small components": (pieces,),
        f"{proteins:,} with {len(dense):,} weighted edges": (dense, rng.uniform(0.15, 1, len(dense))),
    }
    return {name: write_network(folder / f"shape-{at}.tsv", *shape) for at, (name, shape) in enumerate(shapes.items())}


def write_plant(folder: Path, ancestors: pl.Series, proteins: int) -> Path:
    """A species with 20 edges a protein, whose sequences are real ones with 10 to 50% of their residues redrawn."""
    rng = np.random.default_rng(0)
    folder.mkdir()
    write_network(folder / "network.tsv", modular_edges(proteins, 20 * proteins))
    with (folder / "proteins.fasta").open("w") as file:
        for name, ancestor in zip(name_of(np.arange(proteins)), rng.choice(len(ancestors), proteins), strict=True):
            residues = np.frombuffer(ancestors[int(ancestor)].encode(), np.uint8)
            redrawn = rng.random(len(residues)) < rng.uniform(0.1, 0.5)
            file.write(
                f">{name}\n{np.where(redrawn, rng.choice(RESIDUES, len(residues)), residues).tobytes().decode()}\n"
            )
    return folder
