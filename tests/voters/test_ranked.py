from itertools import pairwise

import numpy as np

from mundo.core.relations import Ranking
from mundo.voters.ranked import depth_for, first_labelled

RANKING = Ranking(
    np.array([[3, 1, 2], [0, 2, -1], [-1, -1, -1], [2, 1, 0]], np.int32),
    np.array([[0, 2, 3], [1, 2, np.inf], [np.inf] * 3, [4, 5, 6]], np.float32),
)
LABELLED = np.array([True, False, True, True])


def rows(matrix):
    return [list(zip(matrix.indices[a:b], matrix.data[a:b], strict=True)) for a, b in pairwise(matrix.indptr)]


def test_passes_over_the_unlabelled_and_stops_at_a_short_row():
    assert rows(first_labelled(RANKING, LABELLED, 2)) == [[(3, 0), (2, 3)], [(0, 1), (2, 2)], [], [(2, 4), (0, 6)]]


def test_isoforms_queries_and_depth():
    genes, queries = np.array([0, 1, 2, 0]), np.array([0, 3])
    assert rows(first_labelled(RANKING, LABELLED, 2, genes=genes, queries=queries)) == [[(2, 3)], [], [], [(2, 4)]]
    assert rows(first_labelled(RANKING, LABELLED, 2, depth=1)) == [[(3, 0)], [(0, 1)], [], [(2, 4)]]


def test_scarcer_labels_look_deeper():
    assert [depth_for(10, share) for share in (0.5, 0.1, 0.01, 0)] == [128, 512, 2048, 2048]
