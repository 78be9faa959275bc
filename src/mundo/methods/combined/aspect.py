"""The features of each protein's candidate terms in one aspect."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from mundo.core.arrays import Array, binary, has_entries, keep_entries
from mundo.core.ontology import GO_ASPECTS
from mundo.core.threads import parallel_map
from mundo.methods.combined.evidence import BALLOTS, FOLDS, Evidence
from mundo.methods.combined.kernels import count_votes, lift_to_parents, parts, values_at
from mundo.methods.combined.products import normalised
from mundo.methods.combined.ridge import Ridge
from mundo.methods.combined.sources import CONSERVED, HOMOLOGS, OWN
from mundo.methods.combined.statistics import Statistics

CANDIDATES = {"BP": 216, "MF": 48, "CC": 60}
BLOCK = 64
"""Proteins whose features are held at once."""
TRAITS = "similar proteins"
_PRIOR_BACKING = 3
_KINDS = {"homologs studied": HOMOLOGS, "partners agree": CONSERVED}


@dataclass(frozen=True, eq=False)
class Candidates:
    """Arrays of proteins by candidate terms; features have their own axis in front."""

    terms: Array
    """Positions in the aspect's `terms`, parents first."""
    support: Array
    """Zero marks padding, where a protein has too few candidates."""
    features: Array
    """What other proteins' experimental labels say."""
    extras: Array
    """What electronic labels and the protein's own labels say."""


class Aspect:
    def __init__(self, evidence: Evidence, name: str, terms: Array) -> None:
        self.evidence, self.terms, ontology, size = evidence, terms, evidence.ontology, evidence.size
        self.name = "BP" if ontology.is_flat else name  # users' own categories are most like processes
        self.width = min(CANDIDATES[self.name], len(self.terms))
        parents, labels = ontology.parents[self.terms][:, self.terms], evidence.experimental[:, self.terms]
        self.known = evidence.known[:, self.terms]
        """The target's experimental labels."""
        self.studied = has_entries(self.known)
        own = evidence.own[:, self.terms]
        self.curated = self.studied | has_entries(own) & evidence.is_curated
        """The proteins whose terms in this aspect experiments have had their chance to find."""
        parents_known = csr_array(own @ normalised(parents).T)
        parents_known.resize(labels.shape)
        electronic = evidence.electronic[:, self.terms]
        named = {"experimental": labels, "mentions": evidence.mentions[:, self.terms], "electronic": electronic}
        named |= {"either": binary(labels + electronic), "parents known": parents_known}
        ballots = [named[ballot] for ballot in BALLOTS]
        self._ballots, self._parents = parts(vstack(ballots, format="csr")), parts(parents)

        statistics = Statistics(evidence, labels, parents)
        self._priors = (_PRIOR_BACKING * statistics.prior).astype(np.float32)
        of_terms = statistics.of_terms() | {"depth": np.log(np.diff(ontology.ancestors.indptr)[self.terms]) / 3}
        of_proteins = statistics.of_proteins() | {name: np.full(size, name == self.name) for name in GO_ASPECTS}
        shape = FOLDS + 1, len(self.terms)
        self._of_terms = np.array([np.broadcast_to(values, shape).ravel() for values in of_terms.values()], np.float32)
        self._of_proteins = np.array(list(of_proteins.values()), np.float32)
        self._own_counts = np.log1p([np.diff(matrix.indptr) for matrix in (self.known, own)], dtype=np.float32) / 4
        self._ridges = _ridges(evidence, labels, statistics.transferred)

        first, other = evidence.first_sources, evidence.sources[len(evidence.first_sources) :]
        self.kinds = {source.name: source.kind for source in first}
        self.kinds |= {f"weight of {source.name}": source.kind for source in first}
        self.kinds |= dict.fromkeys(self._ridges, TRAITS)
        self.kinds |= {name: _KINDS.get(name, "") for name in (*of_terms, *of_proteins)}
        """The names of `Candidates.features`, and the kind of evidence that each counts as."""
        self.extra_kinds = {source.name: source.kind for source in other}
        self.extra_kinds |= {f"weight of {source.name}": source.kind for source in other}
        self.extra_kinds |= {"own experimental count": OWN, "own count": OWN}

    def candidates(self, proteins: Array, *, blind: bool = False) -> Candidates:
        """`blind` keeps the proteins' own labels from even choosing the candidates, and gives no extras."""
        evidence, shape = self.evidence, (len(proteins), self.width)
        sources, first = evidence.first_sources if blind else evidence.sources, len(evidence.first_sources)
        terms, support = np.empty(shape, np.int32), np.empty(shape, np.float32)
        shares, totals = (
            np.empty((len(sources), *shape), np.float32),
            np.empty((len(sources), len(proteins)), np.float32),
        )
        folds = evidence.folds[proteins]
        count_votes(
            (proteins[:, None] + evidence.size * np.arange(len(sources))).astype(np.int32),
            evidence.voters,
            self._ballots,
            np.array([source.is_maximum for source in sources]),
            np.array([source.backing for source in sources]),
            self._priors,
            folds,
            np.empty(len(self.terms), np.float32),
            np.empty(len(self.terms) + 256, np.int32),
            terms,
            support,
            shares,
            totals,
        )
        weights = (np.log1p(10 * totals) / 4)[:, :, None]
        features = np.empty((len(self.kinds), *shape), np.float32)
        votes, weighed, traits, of_terms, of_proteins = np.split(
            features, np.cumsum([first, first, len(self._ridges), len(self._of_terms)])
        )
        np.sqrt(shares[:first], out=votes)
        weighed[:] = weights[:first]
        traits[:] = [ridge.predict(proteins, terms) for ridge in self._ridges.values()]
        np.sqrt(traits.clip(-0.005, 1) + 0.01, out=traits)
        traits -= 0.1
        self._of_terms.take(terms + (folds * len(self.terms))[:, None], axis=1, out=of_terms, mode="clip")
        of_proteins[:] = self._of_proteins[:, proteins, None]
        if blind:
            return Candidates(terms, support, features, shares[:0])
        counts = np.concatenate([weights[first:], self._own_counts[:, proteins, None]])
        extras = np.concatenate([np.sqrt(shares[first:]), np.broadcast_to(counts, (len(counts), *shape))])
        return Candidates(terms, support, features, extras)

    def holds(self, labels: csr_array, proteins: Array, terms: Array) -> Array:
        """Which of the proteins' candidate `terms` are among `labels`, whose columns are this aspect's."""
        return values_at(labels, proteins, terms) > 0

    def lifted(self, candidates: Candidates, scores: Array) -> Array:
        """With zeros for padding, and no parent below its child."""
        scores = scores * (candidates.support > 0)
        lift_to_parents(candidates.terms, scores, self._parents, np.zeros(len(self.terms), np.int32))
        return scores


def _ridges(evidence: Evidence, labels: csr_array, transferred: csr_array) -> dict[str, Ridge]:
    size, genes = evidence.size, evidence.target.genes
    of_models = keep_entries(labels, np.arange(labels.nnz) >= labels.indptr[size])
    likely = keep_entries(transferred, transferred.data > 0.1)
    return {
        "traits of model proteins": Ridge(evidence.traits, of_models, np.arange(labels.shape[0]), evidence.relevance),
        "traits of proteins with homologs": Ridge(evidence.placed_traits, likely, genes),
        "traits of known proteins": Ridge(evidence.profiled_traits, labels[:size], genes),
    }


def aspects_of(evidence: Evidence) -> list[Aspect]:
    """Those in which any protein has a label."""
    ontology, order = evidence.ontology, evidence.ontology.parents_first
    used = (evidence.experimental.sum(axis=0) + evidence.electronic.sum(axis=0) > 0) & ~ontology.is_root
    terms = {
        name: order[(used & (ontology.aspect_of == number))[order]] for number, name in enumerate(ontology.aspects)
    }
    names = [name for name in terms if len(terms[name])]
    return parallel_map(lambda name: Aspect(evidence, name, terms[name]), names, "Counting votes")
