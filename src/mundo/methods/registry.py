"""Every method by name. A method's module is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from mundo.core.errors import InputError

if TYPE_CHECKING:
    from mundo.methods.interface import Method

DEFAULT = "combined"
_HOMES = {
    DEFAULT: "combined.predictor.predict",
    "frequency": "frequency.frequency",
    "homology": "homology_vote.homology",
    "majority": "majority.majority",
    "dsd": "majority.dsd",
    "dsd-weighted": "majority.dsd_weighted",
    "chi-square": "chi_square.chi_square",
    "chi-square-dsd": "chi_square.chi_square_dsd",
    "cut": "cut.cut",
    "cut-dsd": "cut.cut_dsd",
    "flow": "flow.flow",
    "flow-dsd": "flow.flow_dsd",
    "mundo": "cross_species.mundo",
    "munk": "cross_species.munk",
    "top-hit": "cross_species.top_hit",
    "top-hit-neighbours": "cross_species.top_hit_neighbours",
    "all-hits": "cross_species.all_hits",
    "all-hits-neighbours": "cross_species.all_hits_neighbours",
    "thresholded-hits": "cross_species.thresholded_hits",
    "thresholded-hits-neighbours": "cross_species.thresholded_hits_neighbours",
}
NAMES = tuple(_HOMES)


def method_named(name: str) -> "Method":
    if name not in _HOMES:
        raise InputError(f"there is no method {name!r}; choose from {', '.join(NAMES)}")
    module, _, function = _HOMES[name].rpartition(".")
    return getattr(import_module(f"mundo.methods.{module}"), function)
