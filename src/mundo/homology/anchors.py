"""Anchors: places where two sequences share a seed, and align well around it without gaps."""

from typing import NamedTuple

import numpy as np
from numba import njit

from mundo.core.arrays import Array
from mundo.core.threads import blocks, parallel_map
from mundo.homology.packing import SPACING, Packed
from mundo.homology.scoring import SCORES, UNKNOWN
from mundo.homology.seeds import index_seeds, shapes_for
from mundo.homology.vectors import WINDOW, copy_window, identities, prefetch

# An anchor is one integer, so that a plain sort groups anchors by pair and orders them along the query.
# From the top: query, subject, the query's segment, score, diagonal (query position less subject position).
SEQUENCE_BITS, SEGMENT_BITS, SCORE_BITS, DIAGONAL_BITS = 15, 11, 7, 15
SEGMENT_UNIT, SCORE_UNIT, DIAGONAL_UNIT = 64, 3, 8
DIAGONAL_ZERO = 1 << DIAGONAL_BITS - 1

_LEAST_IDENTITIES = 13
_LEAST_SCORE = 45
_REACH = 40
_CROWD = 256
_TASKS_A_SHAPE = 16
_LOOK_AHEAD = 12
# Close relatives share seeds all along. By identities in the window: bits that must be clear in a seed's position.
_THINNING = np.repeat([0, 3, 15, 31], [30, 10, 10, 15])
_FLAT_SCORES = SCORES.ravel()


class _Side(NamedTuple):
    letters: Array
    owners: Array
    starts: Array
    bounds: Array
    positions: Array


def find_anchors(queries: Packed, subjects: Packed) -> Array:
    """Sorted anchors. Where both are the same object, each pair comes once, with the earlier sequence as query."""
    sizes = len(queries.letters), len(subjects.letters)
    bucket_bits = max(sizes).bit_length() - 3
    shapes = shapes_for(*sizes)
    proteomes = [queries] if queries is subjects else [queries, subjects]
    parallel_map(lambda packed: (packed.masked, packed.owners), proteomes)

    def index(task: tuple[str, Packed]) -> _Side:
        shape, packed = task
        return _Side(packed.masked, packed.owners, packed.starts, *index_seeds(packed.masked, shape, bucket_bits))

    sides = parallel_map(index, [(shape, packed) for shape in shapes for packed in proteomes])
    tasks = [
        (sides[first], sides[first + len(proteomes) - 1], buckets)
        for first in range(0, len(sides), len(proteomes))
        for buckets in blocks(1 << bucket_bits, (1 << bucket_bits) // _TASKS_A_SHAPE)
    ]
    found = parallel_map(lambda task: _anchors_in(*task), tasks, "Comparing sequences")
    del sides, tasks
    anchors = np.concatenate(found)
    anchors.sort()
    return anchors


def _anchors_in(queries: _Side, subjects: _Side, buckets: slice) -> Array:
    """Where huge families would fill memory with anchors, ever fewer of the queries' seeds are tried."""
    sizes = [np.diff(side.bounds[buckets.start : buckets.stop + 1]) for side in (queries, subjects)]
    anchors = np.empty(max(int(sizes[0].sum() + sizes[1].sum()), 1 << 16), np.int64)
    fullest = int(sizes[1].max())
    windows, bars = np.empty((fullest + 1) * WINDOW, np.uint8), np.empty(fullest, np.uint8)
    windows = windows[-windows.ctypes.data % WINDOW :]  # a window to a cache line
    skipped = 0
    while (
        count := _match(
            *queries, *subjects, queries is subjects, buckets.start, buckets.stop, skipped, windows, bars, anchors
        )
    ) < 0:
        skipped = 2 * skipped + 1
    return anchors[:count].copy()


@njit(nogil=True, cache=True)
def _ungapped_score(queries: Array, query_at: int, subjects: Array, subject_at: int) -> int:
    left = right = best_left = best_right = 0
    for step in range(_REACH):
        right += _FLAT_SCORES[
            np.uint64(queries[np.uint64(query_at + step)] * 32 + subjects[np.uint64(subject_at + step)])
        ]
        left += _FLAT_SCORES[
            np.uint64(queries[np.uint64(query_at - 1 - step)] * 32 + subjects[np.uint64(subject_at - 1 - step)])
        ]
        best_left, best_right = max(best_left, left), max(best_right, right)
    return best_left + best_right


@njit(nogil=True, cache=True, error_model="numpy")
def _match(
    queries: Array,
    query_owners: Array,
    query_starts: Array,
    query_bounds: Array,
    query_positions: Array,
    subjects: Array,
    subject_owners: Array,
    subject_starts: Array,
    subject_bounds: Array,
    subject_positions: Array,
    same: bool,
    first_bucket: int,
    last_bucket: int,
    skipped: int,
    windows: Array,
    bars: Array,
    anchors: Array,
) -> int:
    """Fill `anchors` from some buckets and return their number, or -1 if they do not fit."""
    count = 0
    half = WINDOW // 2
    for bucket in range(first_bucket, last_bucket):
        query_first, query_last = np.int64(query_bounds[bucket]), np.int64(query_bounds[bucket + 1])
        subject_first, subject_last = np.int64(subject_bounds[bucket]), np.int64(subject_bounds[bucket + 1])
        # A crowded bucket is dealt into hands, and only seeds of the same hand meet: work stays linear.
        hands = (min(query_last - query_first, subject_last - subject_first) + _CROWD - 1) // _CROWD
        for hand in range(hands):
            held = 0
            entry = subject_first + hand
            while entry < subject_last:
                ahead = subject_positions[np.uint64(entry + _LOOK_AHEAD)]
                prefetch(subjects, ahead - half)
                prefetch(subjects, ahead + half - 1)
                copy_window(subjects, subject_positions[np.uint64(entry)] - half, windows, held * WINDOW)
                bars[np.uint64(held)] = _LEAST_IDENTITIES
                held += 1
                entry += hands
            turn = 0
            entry = query_first + hand
            while entry < query_last:
                ahead = query_positions[np.uint64(entry + _LOOK_AHEAD)]
                prefetch(queries, ahead - half)
                prefetch(queries, ahead + half - 1)
                query_at = np.int64(query_positions[np.uint64(entry)])
                bar = np.int64(bars[np.uint64(turn)]) if same else _LEAST_IDENTITIES
                turn += 1
                entry += hands
                other = turn if same else 0
                while not query_at & skipped:
                    alike = 0
                    while other < held:
                        alike = identities(queries, query_at - half, windows, other * WINDOW, UNKNOWN)
                        other += 1
                        if alike >= _LEAST_IDENTITIES:
                            break
                    if alike < _LEAST_IDENTITIES:
                        break
                    # Each match raises a seed's bar, so it keeps few matches in a large family, the best among them.
                    their_bar = bars[np.uint64(other - 1)]
                    if alike < bar and alike < their_bar:
                        continue
                    bar += alike >= bar
                    bars[np.uint64(other - 1)] = their_bar + (alike >= their_bar)
                    if query_at & _THINNING[np.uint64(alike)]:
                        continue
                    subject_at = np.int64(subject_positions[np.uint64(subject_first + hand + (other - 1) * hands)])
                    score = _ungapped_score(queries, query_at, subjects, subject_at)
                    if score < _LEAST_SCORE:
                        continue
                    query, subject = query_owners[query_at // SPACING], subject_owners[subject_at // SPACING]
                    if same and query == subject:
                        continue
                    if count == len(anchors):
                        return -1
                    position = query_at - query_starts[query]
                    diagonal = position - (subject_at - subject_starts[subject])
                    anchor = (query << SEQUENCE_BITS | subject) << SEGMENT_BITS | position // SEGMENT_UNIT
                    anchor = anchor << SCORE_BITS | min(score // SCORE_UNIT, (1 << SCORE_BITS) - 1)
                    anchors[count] = anchor << DIAGONAL_BITS | diagonal // DIAGONAL_UNIT + DIAGONAL_ZERO
                    count += 1
    return count
