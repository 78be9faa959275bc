"""From features to scores, and to how much each kind of evidence moved them."""

from dataclasses import dataclass

import numpy as np

from mundo.core.arrays import Array
from mundo.methods.combined.aspect import Aspect, Candidates
from mundo.methods.combined.calibration import Calibration
from mundo.methods.combined.net import Net, probability
from mundo.methods.combined.sources import OWN, OWN_ELECTRONIC

LEAST_EXPLAINED = 0.05
# Later releases confirm about this share of a protein's own electronic terms even where nothing else supports them.
_LEAST_IF_CURATED, _LEAST_OTHERWISE = np.float32(0.05), np.float32(0.2)
REVISER_READS = (
    *("frequency", "log frequency", "depth", "share of parent", "known proteins", "BP", "MF", "CC"),
    *(f"{view}{kind}" for kind in ("homologs", "paralogs") for view in ("", "closest ", "most alike ", "weight of ")),
    *("mentions in homologs", "neighbours in triangles", "traits of known proteins"),
)
_FIRST_EXTRA = 2 + len(REVISER_READS)
_ODDS_SCALE = 4


def reviser_inputs(aspect: Aspect, log_odds: Array, features: Array, extras: Array, dated: bool = True) -> Array:
    """Only training sets `dated` false, for examples whose truth was hidden rather than added by a later release."""
    names = list(aspect.kinds)
    read = features[[names.index(name) for name in REVISER_READS]]
    first = [log_odds[None] / _ODDS_SCALE, np.full((1, *log_odds.shape), dated)]
    return np.concatenate([*first, read, extras], dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Scored:
    """Arrays of proteins by candidates."""

    terms: Array
    scores: Array
    effects: dict[str, Array]


class _Nets:
    """The judge and the reviser, blind to one kind of evidence or to none."""

    def __init__(self, aspect: Aspect, judge: Net, reviser: Net, blind_to: str | None) -> None:
        of_features = np.array([kind == blind_to for kind in aspect.kinds.values()])
        of_inputs = ["", "", *map(aspect.kinds.get, REVISER_READS), *aspect.extra_kinds.values()]
        self.judge, self.changes_judge = judge.without(of_features), of_features.any()
        self.reviser = reviser.without(np.array([kind == blind_to for kind in of_inputs]))
        self.plain_reviser = self.reviser.without(np.arange(len(of_inputs)) >= _FIRST_EXTRA)
        self.sees_own = blind_to != OWN


class Scorer:
    def __init__(self, aspect: Aspect, judge: Net, reviser: Net, calibration: Calibration, kinds: tuple[str, ...]):
        self.aspect, self.calibration, self.explained_kinds = aspect, calibration, kinds
        self._nets = {kind: _Nets(aspect, judge, reviser, kind) for kind in (None, *kinds)}
        self._own_electronic = _FIRST_EXTRA + list(aspect.extra_kinds).index(OWN_ELECTRONIC)

    def __call__(self, proteins: Array) -> Scored:
        aspect, nets = self.aspect, self._nets[None]
        candidates = aspect.candidates(proteins)
        features, extras = (part.reshape(len(part), -1) for part in (candidates.features, candidates.extras))
        known = aspect.holds(aspect.known, proteins, candidates.terms).ravel()
        added = np.repeat(aspect.curated[proteins], aspect.width) & ~known
        uncurated = ~(known | added) & extras.any()
        log_odds = nets.judge(features)
        inputs = reviser_inputs(aspect, log_odds, features, extras)
        scores = self._probability(nets, log_odds, inputs, added, uncurated).reshape(candidates.terms.shape)
        scores = aspect.lifted(candidates, scores)
        if not self.explained_kinds:
            return Scored(aspect.terms[candidates.terms], scores, {})

        at, effects = np.flatnonzero(scores >= LEAST_EXPLAINED), {}
        features, inputs = features.take(at, axis=1), inputs.take(at, axis=1)
        log_odds, added, uncurated = log_odds[at], added[at], uncurated[at]
        for kind in self.explained_kinds:
            nets = self._nets[kind]
            odds = nets.judge(features) if nets.changes_judge else log_odds
            inputs[0] = odds / _ODDS_SCALE
            without = self._probability(nets, odds, inputs, added, uncurated)
            effects[kind] = self._effect(candidates, scores, at, without)
        return Scored(aspect.terms[candidates.terms], scores, effects)

    def _effect(self, candidates: Candidates, scores: Array, at: Array, without: Array) -> Array:
        others, effect = np.zeros(scores.shape, np.float32), np.full(scores.shape, np.nan, np.float32)
        others.ravel()[at] = without
        effect.ravel()[at] = (scores - self.aspect.lifted(candidates, others)).take(at)
        return effect

    def _probability(self, nets: _Nets, log_odds: Array, inputs: Array, added: Array, uncurated: Array) -> Array:
        """A term to be `added` to a curated protein gets the reviser's own odds.

        An `uncurated` protein gets only the difference that the extras make to the reviser, and so stays as
        calibrated as the judge. A known term, which is neither, gets the judge's odds.
        """
        if not added.any() and not uncurated.any():
            return self.calibration(probability(log_odds))
        revised = nets.reviser(inputs)
        if uncurated.any():
            log_odds = log_odds + uncurated * (revised - nets.plain_reviser(inputs))
        scores = np.where(added, probability(revised), self.calibration(probability(log_odds)))
        electronic = (inputs[self._own_electronic] > 0) & nets.sees_own
        return np.maximum(scores, electronic * (added * _LEAST_IF_CURATED + uncurated * _LEAST_OTHERWISE))
