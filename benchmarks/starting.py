"""What it costs to start: the help text, and compiling on the first run after installing."""

import sys
from dataclasses import replace
from tempfile import TemporaryDirectory

from harness import heading, row

MOST_COMPILING = 20


def show_help(bench):
    heading("Starting")
    often = replace(bench, repeat=10 * bench.repeat)
    row("--help", often.mundo("--help"), "import numpy", often.peer(sys.executable, "-c", "import numpy"), faster=0.5)


def compiling(bench):
    heading("The first run after installing")
    network = bench.data / "yeast-2013/network.tsv.gz"
    for job, arguments in {
        "predict, pombe from cerevisiae": bench.prediction("yeasts", "pombe", "cerevisiae"),
        "dsd --top 20": ("dsd", network, "--top", 20, "-o", "nearest.tsv"),
        "dsd, all pairs": ("dsd", network, "-o", "distances.npz"),
    }.items():
        with TemporaryDirectory(dir=bench.scratch) as kernels:
            first, second = (bench.in_turn(arguments, NUMBA_CACHE_DIR=kernels)[0] for _ in range(2))
        added = first.seconds - second.seconds
        check = f"adds {added:.1f} s, at most {MOST_COMPILING}", added <= MOST_COMPILING
        row(job, first, "itself, compiled", second, checks=[check])
