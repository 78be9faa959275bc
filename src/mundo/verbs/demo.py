"""A prediction on the real data that ships with the package."""

from pathlib import Path

from mundo.verbs.predict import predict
from mundo.verbs.run import Run

FOLDER = Path(__file__).parents[1] / "data" / "demo"


def demo() -> Run:
    """Predict an excerpt of the mouse proteome from human, offline."""
    return predict(FOLDER / "mouse", [FOLDER / "human"], FOLDER / "go.obo.gz")
