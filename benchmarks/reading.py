"""Time and peak memory of loading a STRING-sized network.

    python benchmarks/reading.py FOLDER [--proteins 19600] [--rows 13000000]

The file is invented, in the layout of STRING's `protein.links.detailed`, and is left in FOLDER for other uses.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
from isal import igzip

from mundo.verbs.inputs import load_network

CHANNELS = ["neighborhood", "fusion", "cooccurence", "coexpression", "experimental", "database", "textmining"]


def write_links(path: Path, proteins: int, rows: int) -> None:
    """Each pair in both directions, with hubs, and with most scores low, as in STRING."""
    rng = np.random.default_rng(0)
    names = pl.Series([f"9606.ENSP{number:011}" for number in range(proteins)])
    with igzip.open(path, "wb", compresslevel=1) as file:
        for start in range(0, rows // 2, 250_000):
            count = min(250_000, rows // 2 - start)
            a, b = (rng.random((2, count)) ** 1.5 * proteins).astype(int)
            score = np.minimum(150 + rng.exponential(130, count), 999).astype(int)
            channel = rng.integers(3, len(CHANNELS), count)
            scores = {name: score * (channel == at) for at, name in enumerate(CHANNELS)} | {"combined_score": score}
            both = (
                pl.DataFrame({"protein1": names[one], "protein2": names[two], **scores})
                for one, two in [(a, b), (b, a)]
            )
            file.write(pl.concat(both).write_csv(separator=" ", include_header=start == 0).encode())


def load(path: Path, options: dict[str, object]) -> str:
    began = time.perf_counter()
    network, [reading] = load_network(path, **options)
    seconds = time.perf_counter() - began
    usage = resource.getrusage(resource.RUSAGE_SELF)
    gibibytes = usage.ru_maxrss / (1 << 30 if sys.platform == "darwin" else 1 << 20)
    rows = reading.kept + sum(reading.dropped.values())
    return (
        f"{rows:,} rows, {network.edge_count:,} edges: {seconds:.1f} s (target 15), "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of processor time, {gibibytes:.2f} GiB (target 3)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--proteins", type=int, default=19_600)
    parser.add_argument("--rows", type=int, default=13_000_000)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    path = arguments.folder / f"links-{arguments.proteins}-{arguments.rows}.txt.gz"
    cases = {"as for predict": {"string_channels": "independent"}, "as for dsd": {}, "every row": {"min_confidence": 0}}
    # A process for each step, so that each peak is its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        if not path.exists():
            pool.submit(write_links, path, arguments.proteins, arguments.rows).result()
        for name, options in cases.items():
            print(f"{name:>14}: {pool.submit(load, path, options).result()}")


if __name__ == "__main__":
    main()
