"""Adapting trained weights to the target's known proteins."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from mundo.core.arrays import Array, entries_at, row_of_each_entry
from mundo.core.threads import blocks, parallel_map
from mundo.methods.combined.aspect import BLOCK, Aspect, Candidates
from mundo.methods.combined.calibration import Calibration
from mundo.methods.combined.net import Examples, Net, probability

FEWEST_KNOWN = 30
MOST_KNOWN = 2000
_MOST_STEPS = 600
_RATE = 1e-2
_LEAST_HELD_OUT = 0.05


def thinned(features: Array, truth: Array, support: Array, seed: int, emphasis: Array | float = 1) -> Examples:
    """Most candidates are false and barely supported, so a weighted sample of those stands for them all."""
    chance = np.where(truth, 1, np.clip(support / 2, 0.08, 1)) * (support > 0)
    kept = np.flatnonzero(np.random.default_rng(seed).random(truth.shape, np.float32) < chance)
    # Aspects with many candidates must not drown the others.
    weights = np.broadcast_to(emphasis, truth.shape).take(kept) / (chance.take(kept) * truth.shape[1] ** 0.5)
    rows = np.ascontiguousarray(features.reshape(len(features), -1).take(kept, axis=1).T)
    return Examples(rows, truth.take(kept).astype(np.float32), weights.astype(np.float32))


@dataclass(frozen=True, eq=False)
class _Batch:
    aspect: Aspect
    half: int
    proteins: Array
    candidates: Candidates
    examples: Examples


@dataclass(frozen=True, eq=False)
class Tuned:
    judge: Net
    calibrations: list[Calibration]
    """One for each aspect."""
    known: int = 0
    """How many proteins it was tuned on."""
    held_out: csr_array | None = None


def tune(judge: Net, aspects: list[Aspect]) -> Tuned:
    """Tune one copy on each half of the known genes. Their mean predicts, and each scores the other's half."""
    if np.count_nonzero(np.any([aspect.studied for aspect in aspects], axis=0)) < FEWEST_KNOWN:
        return Tuned(judge, [Calibration() for _ in aspects])
    genes = aspects[0].evidence.target.genes
    shuffled = np.random.default_rng(0).permutation(len(genes))[genes]
    jobs = []
    for aspect in aspects:
        studied = np.flatnonzero(aspect.studied)
        sample = studied[np.argsort(shuffled[studied], kind="stable")][:MOST_KNOWN]
        for half in 0, 1:
            proteins = np.sort(sample[shuffled[sample] % 2 == half])
            jobs += [(aspect, half, proteins[block]) for block in blocks(len(proteins), BLOCK)]
    batches = parallel_map(lambda job: _batch(*job), jobs, "Describing the known proteins")

    def tuned_on(half: int) -> Net:
        own = [batch.examples for batch in batches if batch.half == half]
        if not own:
            return judge
        examples = Examples.joined(own)
        return judge.trained(examples, steps=min(_MOST_STEPS, int(1.5 * len(examples.truth) ** 0.5)), rate=_RATE)

    def held_out(batch: _Batch) -> tuple[Array, ...]:
        aspect, candidates = batch.aspect, batch.candidates
        scores = aspect.lifted(candidates, probability(nets[1 - batch.half](candidates.features)))
        kept = scores >= _LEAST_HELD_OUT
        return scores[kept], np.repeat(batch.proteins, kept.sum(axis=1)), aspect.terms[candidates.terms[kept]]

    nets = parallel_map(tuned_on, (0, 1), "Learning from the known proteins")
    scores, rows, terms = map(np.concatenate, zip(*parallel_map(held_out, batches), strict=True))
    matrix = csr_array((scores, (rows, terms)), shape=aspects[0].evidence.known.shape)
    known = len(np.unique(np.concatenate([batch.proteins for batch in batches])))
    judge = Net.merged(nets, np.concatenate([batch.examples.features[::8] for batch in batches]).T)
    return Tuned(judge, _calibrate(matrix, aspects), known, matrix)


def _calibrate(held_out: csr_array, aspects: list[Aspect]) -> list[Calibration]:
    """Fit each aspect's calibration, and apply it to the held-out scores."""
    evidence, rows, terms, scores = aspects[0].evidence, row_of_each_entry(held_out), held_out.indices, held_out.data
    shown, right = scores > evidence.ontology.best_below(rows, terms, scores), entries_at(evidence.known, rows, terms)
    calibrations = []
    for aspect in aspects:
        own = evidence.ontology.aspect_of[terms] == evidence.ontology.aspect_of[aspect.terms[0]]
        calibrations.append(Calibration.fitted(scores[own & shown], right[own & shown]))
        scores[own] = calibrations[-1](scores[own])
    return calibrations


def _batch(aspect: Aspect, half: int, proteins: Array) -> _Batch:
    candidates = aspect.candidates(proteins, blind=True)
    truth = aspect.holds(aspect.known, proteins, candidates.terms)
    return _Batch(
        aspect, half, proteins, candidates, thinned(candidates.features, truth, candidates.support, proteins[0])
    )
