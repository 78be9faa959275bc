"""Features of a term alone or a protein alone: how common, how well conserved, how well connected."""

import numpy as np
from scipy.sparse import csr_array

from mundo.core.arrays import Array, has_entries
from mundo.methods.combined.evidence import FOLDS, Evidence
from mundo.methods.combined.products import among, normalised, scaled, strongest

# The models' frequency of a term counts for as much as this many of the target's own proteins.
_PRIOR_PROTEINS = 50


class Statistics:
    """For one aspect, whose `labels` are the proteins of all species by its terms."""

    def __init__(self, evidence: Evidence, labels: csr_array, parents: csr_array) -> None:
        self.evidence, self.labels, self.parents, size = evidence, labels, parents, evidence.size
        self.has = has_entries(labels)
        self.model_weights = (evidence.links.protein_trust * self.has)[size:]
        self.model_counts = self.model_weights @ labels[size:]
        self.model_frequency = self.model_counts / max(1, self.model_weights.sum())
        self.others = csr_array((evidence.folds != np.arange(FOLDS + 1)[:, None]) & self.has[:size], dtype=np.float32)
        self.known, self.counts = self.others.sum(axis=1)[:, None], (self.others @ labels[:size]).toarray()
        self.prior = (self.counts + _PRIOR_PROTEINS * self.model_frequency) / (self.known + _PRIOR_PROTEINS)
        """Folds by terms: each term's frequency."""
        self.transferred = self._shares(evidence.named["closest homologs"]) @ labels
        self.from_partners = self._shares(strongest(evidence.named["homologs of neighbours"], 8)) @ labels

    def _shares(self, voters: csr_array) -> csr_array:
        return normalised(among(voters, self.has))

    def of_terms(self) -> dict[str, Array]:
        """Each is by terms, or by folds and terms."""
        size, transferred, prior = self.evidence.size, self.transferred, self.prior
        reached, models = has_entries(transferred), self.labels[size:]
        offered = (self.others @ transferred).toarray()
        confirmed = (self.others @ transferred.multiply(self.labels[:size])).toarray()
        held = (among(self.others, reached) @ self.labels[:size]).toarray()
        usual = confirmed.sum(axis=1, keepdims=True) / np.maximum(offered.sum(axis=1, keepdims=True), 1)
        neighbours = self._shares(strongest(self.evidence.links.partners[size:], 4)) @ self.labels
        conserved = np.bincount(self.evidence.named["reciprocal best hits"].indices, minlength=len(self.has))[size:]
        return {
            "frequency": np.sqrt(prior),
            "log frequency": _log(prior),
            "model frequency": np.sqrt(self.model_frequency),
            "log model frequency": _log(self.model_frequency),
            "transferred frequency": _log(transferred.sum(axis=0) / max(1, reached.sum())),
            "known holders": np.log1p(self.counts) / 5,
            "known proteins": np.log1p(self.known) / 8,
            "holders against model": np.log((self.counts + 1) / (self.known * self.model_frequency + 1)),
            "holders against transfers": np.log((held + 1) / (offered + 1)),
            "transfer precision": np.log((confirmed + 1) / (offered * usual + 1)),
            "transfer recall": np.log((confirmed + 1) / (held * usual + 1)),
            "transfers checked": np.log1p(offered) / 4,
            "usual transfer precision": usual,
            "agreement in families": self._family_agreement(),
            "agreement in model network": np.sqrt(
                (self.model_weights @ neighbours.multiply(models) + 0.3) / (self.model_counts + 3)
            ),
            "agreement in target network": np.sqrt(
                (self.from_partners.multiply(transferred).sum(axis=0) + 0.3) / (transferred.sum(axis=0) + 3)
            ),
            "holders conserved": self._holders_excess(np.minimum(conserved, 1)),
            "holders studied": self._holders_excess(np.log1p(np.diff(models.indptr))),
            "share of parent": self._share_of_parent(),
        }

    def _family_agreement(self) -> Array:
        """How often one homolog of a target protein has the term when another has."""
        voters = self._shares(strongest(self.evidence.named["homologs"], 4))
        votes, alone = voters @ self.labels, voters.power(2).sum(axis=0) @ self.labels
        both, either = votes.power(2).sum(axis=0) - alone, votes.sum(axis=0) - alone
        return (both + 0.5 * both.sum() / max(either.sum(), 1)) / (either + 0.5)

    def _holders_excess(self, values: Array) -> Array:
        """The mean of `values` over a term's model proteins, above that over all."""
        excess = self.model_weights * (values - values @ self.model_weights / max(1, self.model_weights.sum()))
        return excess @ self.labels[self.evidence.size :] / (self.model_counts + 2)

    def _share_of_parent(self) -> Array:
        rarest, below = np.ones_like(self.prior), has_entries(self.parents)
        if below.any():
            rarest[:, below] = np.minimum.reduceat(
                self.prior[:, self.parents.indices], self.parents.indptr[:-1][below], axis=1
            )
        return np.sqrt(np.maximum(0, np.log2((rarest + 1e-4) / (self.prior + 1e-4)))) / 2

    def of_proteins(self) -> dict[str, Array]:
        target = self.evidence.target
        degree, length = np.diff(target.adjacency.indptr), np.zeros(len(target))
        length[target.sequence_rows] = target.proteome.sequences.str.len_bytes().to_numpy()
        rarity = np.sqrt(-np.log(self.model_frequency.clip(1e-4, 1)))
        own, partners = scaled(self.transferred, columns=rarity), scaled(self.from_partners, columns=rarity)
        lengths = np.sqrt(own.power(2).sum(axis=1) * partners.power(2).sum(axis=1) + 1e-9)
        return {
            "degree": np.log1p(degree) / 4,
            "has edges": degree > 0,
            "length": np.log1p(length / 50) / 3,
            "has sequence": length > 0,
            "homologs studied": np.log1p(self.transferred.sum(axis=1)) / 4,
            "partners agree": own.multiply(partners).sum(axis=1) / lengths,
        }


def _log(frequency: Array) -> Array:
    return np.log(frequency + 2e-4) / 4 + 1
