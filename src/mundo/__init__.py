"""Predict protein function from interaction networks, sequences and better-studied species."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from mundo.core.errors import InputError as InputError
    from mundo.core.progress import reporting as reporting
    from mundo.core.threads import using_threads as using_threads
    from mundo.io.ontology import read_ontology as read_ontology
    from mundo.io.species import read_species as read_species
    from mundo.verbs.batch import batch as batch
    from mundo.verbs.demo import demo as demo
    from mundo.verbs.dsd import dsd as dsd
    from mundo.verbs.evaluate import evaluate as evaluate
    from mundo.verbs.explain import explain as explain
    from mundo.verbs.fetch import fetch as fetch
    from mundo.verbs.munk import munk as munk
    from mundo.verbs.predict import predict as predict
    from mundo.verbs.reproduce import reproduce as reproduce
    from mundo.verbs.run import Run as Run
    from mundo.verbs.run import open_run as open_run
    from mundo.verbs.score import score as score
    from mundo.web.server import serve as serve

# Loaded on first use: the numerical libraries take far longer to import than `mundo --help` takes to run.
_HOMES = {
    "InputError": "core.errors",
    "Run": "verbs.run",
    "open_run": "verbs.run",
    "read_ontology": "io.ontology",
    "read_species": "io.species",
    "reporting": "core.progress",
    "serve": "web.server",
    "using_threads": "core.threads",
} | {
    verb: f"verbs.{verb}"
    for verb in ["batch", "demo", "dsd", "evaluate", "explain", "fetch", "munk", "predict", "reproduce", "score"]
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mundo' has no attribute {name!r}")
    return getattr(import_module(f"mundo.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
