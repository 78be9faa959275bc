"""How long a protein's page takes to open in Chromium, and how large the report is.

    python benchmarks/page.py out

The time runs from asking for the page to the first frame after its neighbourhood is drawn. The proteins are the one
with the most interactions, the one with the most predictions, and others evenly spread; none is asked for twice.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

import polars as pl
from playwright.sync_api import sync_playwright

PAGE_TARGET_MS, REPORT_TARGET_MB = 300, 15
PROTEINS = 20
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
AT_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => done(performance.now())))"


def sample(folder: Path) -> list[str]:
    table = pl.read_csv(folder / "proteins.tsv", separator="\t", schema_overrides={"protein": pl.String})
    heaviest = [table.sort(column)["protein"][-1] for column in ("interactions", "predictions")]
    return list(dict.fromkeys([*heaviest, *table["protein"].gather_every(max(1, len(table) // PROTEINS))]))


def page_times(address: str, proteins: list[str]) -> list[float]:
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.goto(address)  # as a user arrives, by the overview
        times = []
        for protein in proteins:
            answer = page.goto(f"{address}runs/opened/protein?{urlencode({'id': protein})}")
            if not answer or not answer.ok:
                sys.exit(f"the page of {protein} did not open")
            times.append(page.evaluate(AT_NEXT_FRAME))
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", type=Path, help="a folder that mundo predict wrote")
    folder = parser.parse_args().run
    command = [sys.executable, "-m", "mundo", "serve", str(folder), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (address := re.search(r"http://\S+", server.stdout.readline())):
                sys.exit("the server did not start")
            times = page_times(address[0], sample(folder))
        finally:
            server.terminate()
    spread = f"median {statistics.median(times):.0f} ms, first {times[0]:.0f} ms, slowest {max(times):.0f} ms"
    print(f"protein page   {spread} of {len(times)} (target: under {PAGE_TARGET_MS} ms)")
    print(
        f"report.html    {(folder / 'report.html').stat().st_size / 1e6:.1f} MB (target: under {REPORT_TARGET_MB} MB)"
    )


if __name__ == "__main__":
    main()
