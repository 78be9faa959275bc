"""Numbers that describe each protein without the target's labels: what the linear models read."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from mundo.core.arrays import Array, has_entries
from mundo.core.species import Species
from mundo.homology.packing import Packed
from mundo.homology.scoring import AMINO_ACIDS
from mundo.methods.combined.kernels import times_dense
from mundo.methods.combined.products import scaled

_HYDROPATHY = {
    **{"A": 1.8, "C": 2.5, "D": -3.5, "E": -3.5, "F": 2.8, "G": -0.4, "H": -3.2, "I": 4.5, "K": -3.9, "L": 3.8},
    **{"M": 1.9, "N": -3.5, "P": -1.6, "Q": -3.5, "R": -4.5, "S": -0.8, "T": -0.7, "V": 4.2, "W": -0.9, "Y": -1.3},
}  # Kyte and Doolittle 1982
_CHARGE = {"K": 1.0, "R": 1.0, "D": -1.0, "E": -1.0}
# A scale, a window, and the mean over it that counts as high: membrane helices, signal peptides, basic patches.
_STRETCHES = ((_HYDROPATHY, 19, 1.6), (_HYDROPATHY, 9, 2.2), (_CHARGE, 7, 0.5), (_CHARGE, 25, 0.15))
_END = 36
_WAVES = 160
_PROFILE_WIDTH = 160
_POSITION_WIDTH = 128


def sequence_traits(species: Species, embeddings: Array | None) -> Array:
    """Composition, and the stretches that send a protein to membranes and organelles; zeros without a sequence."""
    traits = np.zeros((len(species), 41 + 6 * len(_STRETCHES)), np.float32)
    if len(species.proteome):
        traits[species.sequence_rows] = _measure(Packed.of(species.proteome.sequences))
    described = [_with_waves(_standardised(traits), _WAVES)]
    if embeddings is not None:
        described.append(1.4 * _with_waves(_standardised(embeddings), 2 * _WAVES))
    return np.hstack(described)


def label_profile(transferred: csr_array) -> Array:
    """The terms of each protein's homologs, rare ones weighing most, along their main directions."""
    frequency = transferred.sum(axis=0) / transferred.shape[0]
    profile = scaled(transferred, columns=np.sqrt(-np.log(frequency.clip(1e-4, 1))))[:, frequency > 0]
    profile = scaled(profile, 1 / np.sqrt(profile.power(2).sum(axis=1) + 1e-9))
    return times_dense(profile, _orthonormal(times_dense(profile.T, _noise(profile.shape[0], _PROFILE_WIDTH))))


def network_position(partners: csr_array) -> Array:
    """Noise smoothed over the network: the proteins of one module end up alike. Zeros without edges."""
    walk, position = partners + partners.T, _noise(partners.shape[0], _POSITION_WIDTH)
    for step in range(9):
        position += 0.5 * times_dense(walk, position)
        if step == 5:  # or the largest modules would take up every direction
            position = _orthonormal(position)
    return position * has_entries(walk)[:, None] / (np.linalg.norm(position, axis=1, keepdims=True) + 1e-9)


def _noise(rows: int, columns: int) -> Array:
    return np.random.default_rng(0).standard_normal((rows, columns), np.float32)


def _orthonormal(columns: Array) -> Array:
    """The symmetric choice of basis, which rounding cannot turn or flip."""
    lengths, turn = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    return columns @ (turn / np.sqrt(lengths.clip(0) + 1e-5 * lengths[-1] + 1e-9) @ turn.T).astype(np.float32)


def _measure(packed: Packed) -> Array:
    letters = np.zeros((len(packed), 2, 32), np.float32)
    stretches = np.zeros((len(packed), len(_STRETCHES), 6), np.float32)
    scales = np.zeros((len(_STRETCHES), 32), np.float32)
    scales[:, : len(AMINO_ACIDS)] = [[scale.get(letter, 0) for letter in AMINO_ACIDS] for scale, _, _ in _STRETCHES]
    windows, bars = (np.array([stretch[part] for stretch in _STRETCHES]) for part in (1, 2))
    _scan(packed.letters, packed.starts, packed.lengths, scales, windows, bars, letters, stretches)
    shares = np.sqrt(letters[:, :, :20] / letters.sum(axis=2, keepdims=True))
    stretches[:, :, 5] = np.sqrt(stretches[:, :, 4] / packed.lengths[:, None])
    stretches[:, :, 4] **= 0.5
    return np.column_stack(
        [shares.reshape(len(packed), -1), np.log(packed.lengths), stretches.reshape(len(packed), -1)]
    )


@njit(nogil=True, cache=True)
def _scan(
    codes: Array,
    starts: Array,
    lengths: Array,
    scales: Array,
    windows: Array,
    bars: Array,
    letters: Array,
    found: Array,
) -> None:
    """Count letters, overall and at the start; find each window's extremes, overall and at the ends, and its highs."""
    for protein in range(len(starts)):
        start, length = starts[protein], lengths[protein]
        for at in range(length):
            letters[protein, 0, codes[start + at]] += 1
        for at in range(min(length, _END)):
            letters[protein, 1, codes[start + at]] += 1
        for kind in range(len(windows)):
            scale, window, bar = scales[kind], windows[kind], bars[kind] * windows[kind]
            total, highs, lowest = 0.0, 0, 100.0
            highest = first = last = -100.0
            for at in range(length):
                total += scale[codes[start + at]] - scale[codes[start + at - window]]
                if at >= min(window, length) - 1:
                    highest, lowest = max(highest, total), min(lowest, total)
                    first = highest if at < _END else first
                    last = max(last, total) if at >= length - _END // 2 else last
                    highs += total > bar
            out = found[protein, kind]
            out[0], out[1], out[2], out[3], out[4] = highest, lowest, first, last, highs


def _standardised(values: Array) -> Array:
    """Within its species, so that a genome's bias is not mistaken for function. Rows have a length of about 1."""
    present = values.any(axis=1, keepdims=True)
    if not present.any():
        return values.astype(np.float32)
    centred = (values - values.mean(axis=0, where=present, dtype=np.float64).astype(np.float32)) * present
    spread = np.sqrt((centred**2).sum(axis=0) / int(present.sum()) * values.shape[1])
    return (centred / (spread + 1e-6)).astype(np.float32)


def _with_waves(values: Array, count: int) -> Array:
    """With random Fourier features, through which a linear model acts as one with a Gaussian kernel."""
    phases = values @ (1.3 * _noise(values.shape[1], count // 2))
    waves = np.hstack([np.cos(phases), np.sin(phases)]) * values.any(axis=1, keepdims=True)
    return np.hstack([0.8 * values, waves * count**-0.5])
