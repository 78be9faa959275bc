"""A prediction on the real data that ships with the package."""

import shutil
from pathlib import Path

from mundo.core.errors import InputError
from mundo.io.atomic import whole_folder
from mundo.io.transfer import offline
from mundo.verbs.predict import predict
from mundo.verbs.run import Run

FOLDER = Path(__file__).parents[1] / "data" / "demo"


def demo() -> Run:
    """Predict an excerpt of the mouse proteome from human, offline."""
    with offline():
        return predict(FOLDER / "mouse", [FOLDER / "human"], FOLDER / "go.obo.gz")


def copy_demo_inputs(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise InputError("already holds files; name a new folder", folder)
    with whole_folder(folder) as new:
        shutil.copytree(FOLDER, new, dirs_exist_ok=True)
