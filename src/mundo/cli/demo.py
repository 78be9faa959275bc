"""mundo demo"""

from pathlib import Path

import click

from mundo.cli.exports import export_options
from mundo.cli.running import computing


@click.command("demo")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="out",
    show_default=True,
    help="Folder to write.",
)
@export_options
@computing
def command(output: Path, export: tuple[str, ...], cutoff: float | None, by: str) -> None:
    """Predict some mouse proteins from human, offline, on data that ships with mundo."""
    from mundo.verbs.demo import FOLDER, demo

    run = demo()
    run.write(output, export=export, cutoff=cutoff, by=by)
    click.echo(f"{run.summary()}\nThe inputs are in {FOLDER}.\nResults are in {output}: start with report.html.")
