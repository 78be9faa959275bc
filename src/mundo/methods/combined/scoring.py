"""From features to scores, and to how much each kind of evidence moved them."""

from dataclasses import dataclass

import numpy as np

from mundo.core.arrays import Array
from mundo.methods.combined.aspect import Aspect, Candidates
from mundo.methods.combined.calibration import Calibration
from mundo.methods.combined.net import Net, probability
from mundo.methods.combined.sources import OWN_ELECTRONIC

LEAST_EXPLAINED = 0.05
# Later releases confirm about this share of a protein's own electronic terms even where nothing else supports them.
_LEAST_IF_CURATED, _LEAST_OTHERWISE = np.float32(0.05), np.float32(0.2)
REVISER_READS = (
    *("frequency", "log frequency", "depth", "share of parent", "known proteins", "BP", "MF", "CC"),
    *(f"{view}{kind}" for kind in ("homologs", "paralogs") for view in ("", "closest ", "most alike ", "weight of ")),
    *("mentions in homologs", "neighbours in triangles", "traits of known proteins"),
)


def reviser_inputs(aspect: Aspect, log_odds: Array, features: Array, extras: Array, dated: bool = True) -> Array:
    """Only training sets `dated` false, for examples whose truth was hidden rather than added by a later release."""
    names = list(aspect.kinds)
    read = features[[names.index(name) for name in REVISER_READS]]
    return np.concatenate([log_odds[None] / 4, np.full((1, *log_odds.shape), dated), read, extras], dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Scored:
    """Arrays of proteins by candidates."""

    terms: Array
    scores: Array
    effects: dict[str, Array]


@dataclass(frozen=True, eq=False)
class Scorer:
    aspect: Aspect
    judge: Net
    reviser: Net
    calibration: Calibration
    explained_kinds: tuple[str, ...]

    def __call__(self, proteins: Array) -> Scored:
        aspect = self.aspect
        candidates = aspect.candidates(proteins)
        features, extras = (part.reshape(len(part), -1) for part in (candidates.features, candidates.extras))
        known = aspect.holds(aspect.known, proteins, candidates.terms).ravel()
        added = np.repeat(aspect.curated[proteins], aspect.width) & ~known
        log_odds = self.judge(features)
        inputs = reviser_inputs(aspect, log_odds, features, extras)
        scores = self._probability(log_odds, inputs, known, added).reshape(candidates.terms.shape)
        scores = aspect.lifted(candidates, scores)
        if not self.explained_kinds:
            return Scored(aspect.terms[candidates.terms], scores, {})

        at = np.flatnonzero(scores >= LEAST_EXPLAINED)
        without = self._without(log_odds[at], features.take(at, axis=1), inputs.take(at, axis=1), known[at], added[at])
        effects = {kind: self._effect(candidates, scores, at, other) for kind, other in without.items()}
        return Scored(aspect.terms[candidates.terms], scores, effects)

    def _effect(self, candidates: Candidates, scores: Array, at: Array, without: Array) -> Array:
        others, effect = np.zeros(scores.shape, np.float32), np.full(scores.shape, np.nan, np.float32)
        others.ravel()[at] = without
        effect.ravel()[at] = (scores - self.aspect.lifted(candidates, others)).take(at)
        return effect

    def _without(self, log_odds: Array, features: Array, inputs: Array, known: Array, added: Array) -> dict[str, Array]:
        """The scores with each kind of evidence set to zero in turn."""
        of_features = np.array(list(self.aspect.kinds.values()))
        of_inputs = np.array(["", "", *map(self.aspect.kinds.get, REVISER_READS), *self.aspect.extra_kinds.values()])
        sums, scores = self.judge.first_sums(features), {}
        for kind in self.explained_kinds:
            left_out = np.flatnonzero(of_features == kind)
            odds = self.judge.without(left_out, features, sums) if len(left_out) else log_odds
            others = inputs * (of_inputs != kind)[:, None]
            others[0] = odds / 4
            scores[kind] = self._probability(odds, others, known, added)
        return scores

    def _probability(self, log_odds: Array, inputs: Array, known: Array, added: Array) -> Array:
        """A term to be `added` to a curated protein gets the reviser's own odds.

        Any other protein gets only the difference that the extras make to the reviser, and so stays as calibrated
        as the judge. A `known` term gets the judge's odds.
        """
        uncurated, first_extra = ~(known | added), 2 + len(REVISER_READS)
        if not added.any() and not inputs[first_extra:].any():
            return self.calibration(probability(log_odds))
        sums = self.reviser.first_sums(inputs)
        plain = self.reviser.without(slice(first_extra, None), inputs, sums) if uncurated.any() else 0
        revised = self.reviser.from_sums(sums)
        judged = self.calibration(probability(log_odds + uncurated * (revised - plain)))
        electronic = inputs[first_extra + list(self.aspect.extra_kinds).index(OWN_ELECTRONIC)] > 0
        least = (electronic & ~known) * np.where(added, _LEAST_IF_CURATED, _LEAST_OTHERWISE)
        return np.maximum(np.where(added, probability(revised), judged), least)
