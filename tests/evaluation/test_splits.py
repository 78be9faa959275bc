import numpy as np
import pytest

from mundo.core.errors import InputError
from mundo.evaluation.splits import k_fold

GENES = np.arange(60) // 3
LABELLED = (np.arange(60) % 3 > 0) & (GENES < 16)


@pytest.mark.parametrize("inverted", [False, True])
def test_isoforms_are_hidden_together_and_all_are_tested(inverted):
    first, second = k_fold(GENES, LABELLED, folds=4, runs=2, inverted=inverted)
    tested = np.bincount(np.concatenate([fold.tested for fold in first]), minlength=60)
    assert np.array_equal(tested, LABELLED * (3 if inverted else 1))
    for fold in first:
        assert not fold.known[np.isin(GENES, GENES[fold.tested])].any()
        assert (fold.known & LABELLED).sum() == (8 if inverted else 24)
    assert not np.array_equal(first[0].tested, second[0].tested)


def test_too_few_genes():
    with pytest.raises(InputError, match="there are 16"):
        k_fold(GENES, LABELLED, folds=17)
