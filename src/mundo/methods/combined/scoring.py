"""From features to scores, and to how much each kind of evidence moved them."""

from dataclasses import dataclass

import numpy as np

from mundo.core.arrays import Array
from mundo.methods.combined.aspect import Aspect, Candidates
from mundo.methods.combined.net import Net, probability

LEAST_EXPLAINED = 0.05
REVISER_READS = ("frequency", "log frequency", "depth", "share of parent", "known proteins", "closest homologs")
REVISER_READS += ("closest paralogs", "neighbours in triangles", "BP", "MF", "CC")


def reviser_inputs(aspect: Aspect, log_odds: Array, features: Array, extras: Array) -> Array:
    names = list(aspect.kinds)
    return np.concatenate([log_odds[None] / 4, features[[names.index(name) for name in REVISER_READS]], extras])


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
    explained_kinds: tuple[str, ...]

    def __call__(self, proteins: Array) -> Scored:
        aspect = self.aspect
        candidates = aspect.candidates(proteins)
        features, extras = (part.reshape(len(part), -1) for part in (candidates.features, candidates.extras))
        known = aspect.holds(aspect.known, proteins, candidates.terms).ravel()
        studied = np.repeat(aspect.studied[proteins], aspect.width)
        log_odds = self.judge(features)
        scores = self._finished(candidates, self._revised(log_odds, features, extras, known, studied))
        effects = {}
        if self.explained_kinds:
            at = np.flatnonzero(scores >= LEAST_EXPLAINED)
            inputs = log_odds[at], features.take(at, axis=1), extras.take(at, axis=1), known[at], studied[at]
            for kind in self.explained_kinds:
                without = np.zeros(scores.size, np.float32)
                without[at] = self._without(kind, *inputs)
                effects[kind] = np.where(
                    scores >= LEAST_EXPLAINED, scores - self._finished(candidates, without), np.nan
                )
        return Scored(aspect.terms[candidates.terms], scores, effects)

    def _finished(self, candidates: Candidates, scores: Array) -> Array:
        return self.aspect.lifted(candidates, scores.reshape(candidates.terms.shape))

    def _without(
        self, kind: str, log_odds: Array, features: Array, extras: Array, known: Array, studied: Array
    ) -> Array:
        if kind in self.aspect.kinds.values():
            log_odds = self.judge.ignoring([own == kind for own in self.aspect.kinds.values()])(features)
        else:
            extras = extras * np.array([[own != kind] for own in self.aspect.extra_kinds.values()])
        return self._revised(log_odds, features, extras, known, studied)

    def _revised(self, log_odds: Array, features: Array, extras: Array, known: Array, studied: Array) -> Array:
        """For a studied protein, the reviser's own odds that a term will be added to those it has.

        For the others, only the difference that the extras make to the reviser: they stay as calibrated as the judge.
        """
        if not (studied.any() or extras.any()):
            return probability(log_odds)
        inputs = reviser_inputs(self.aspect, log_odds, features, extras)
        revised = self.reviser(inputs)
        if not studied.all():
            inputs[-len(extras) :] = 0
            revised += ~studied * (log_odds - self.reviser(inputs))
        return probability(np.where(known, log_odds, revised))
