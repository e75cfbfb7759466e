from itertools import pairwise
from random import Random

import pytest

from hf_bilingual import InputError
from hf_bilingual.alignment.symmetrization import METHODS, symmetrize

FORWARD = [(0, 0), (1, 1), (1, 2), (2, 3), (0, 6), (6, 8)]
REVERSE = [(0, 0), (1, 1), (0, 1), (4, 0)]


@pytest.mark.parametrize(
    ("method", "added"),
    [
        ("intersect", []),
        ("grow-diag", [(1, 2), (2, 3)]),
        ("grow-diag-final-and", [(1, 2), (2, 3), (6, 8)]),
        ("grow-diag-final", [(1, 2), (2, 3), (6, 8), (0, 6), (4, 0)]),
        ("union", [(1, 2), (2, 3), (6, 8), (0, 6), (4, 0), (0, 1)]),
    ],
)
def test_each_method_adds_its_own_links(method, added):
    assert symmetrize(FORWARD, REVERSE, method) == sorted([(0, 0), (1, 1), *added])


def test_growing_goes_on_against_the_reading_order():
    assert symmetrize([(0, 0), (1, 1), (2, 2)], [(2, 2)], "grow-diag") == [(0, 0), (1, 1), (2, 2)]


def test_the_final_step_takes_the_forward_links_first():
    assert symmetrize([(0, 3)], [(0, 1)], "grow-diag-final-and") == [(0, 3)]


@pytest.mark.parametrize("seed", range(5))
def test_laws(seed):
    random = Random(seed)
    for _ in range(100):
        forward, reverse = ({(random.randrange(6), random.randrange(7)) for _ in range(8)} for _ in range(2))
        kept = {method: set(symmetrize(forward, reverse, method)) for method in METHODS}
        for final in ("grow-diag-final", "grow-diag-final-and"):
            assert all(kept[a] <= kept[b] for a, b in pairwise(["intersect", "grow-diag", final, "union"]))
        for side in (0, 1):
            assert {link[side] for link in kept["grow-diag-final"]} == {link[side] for link in forward | reverse}
        assert all(symmetrize(forward, forward, method) == sorted(forward) for method in METHODS)


@pytest.mark.parametrize("seed", range(3))
def test_growing_is_that_of_whole_sweeps_in_reading_order(seed):
    random = Random(seed)
    for _ in range(200):
        forward, reverse = ({(random.randrange(8), random.randrange(8)) for _ in range(20)} for _ in range(2))
        kept = forward & reverse
        for _ in range(16):
            for i, j in sorted(forward ^ reverse):
                is_free = all(i != row for row, _ in kept) or all(j != column for _, column in kept)
                if is_free and any(abs(i - row) <= 1 and abs(j - column) <= 1 for row, column in kept):
                    kept.add((i, j))
        assert symmetrize(forward, reverse, "grow-diag") == sorted(kept)


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="grow-diag-final-and"):
        symmetrize([], [], "average")
