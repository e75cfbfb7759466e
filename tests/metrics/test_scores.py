import math
import random

import numpy as np
import pytest
from scipy import stats

from hf_bilingual.metrics import alignment_scores, compare_alignments, compare_correlations, correlation_scores


def random_links(rng, pairs=60):
    return [[(rng.randrange(4), rng.randrange(4)) for _ in range(rng.randrange(8))] for _ in range(pairs)]


def test_counts_are_summed_over_the_corpus():
    predictions = [[(0, 0), (1, 1), (1, 1), (2, 0)], [(0, 0)]]
    scores = alignment_scores(predictions, [[(0, 0), (2, 2)], [(0, 0)]], [[(1, 1)], []], resamples=0)
    assert scores == pytest.approx(
        {
            "precision": 3 / 4,
            "recall": 2 / 3,
            "f1": 12 / 17,
            "aer": 2 / 7,
            "strict_precision": 2 / 4,
            "strict_f1": 4 / 7,
            "pairs": 2,
        }
    )


@pytest.mark.parametrize("seed", range(10))
def test_bounds_and_laws(seed):
    rng = random.Random(seed)
    predictions, sure, possible = (random_links(rng) for _ in range(3))
    scores = alignment_scores(predictions, sure, possible)
    for name in ("precision", "recall", "f1", "aer", "strict_f1"):
        low, high = scores[f"{name}_interval"]
        assert 0 <= low < scores[name] < high <= 1
    strict = alignment_scores(predictions, sure)
    assert strict["f1"] == pytest.approx(1 - strict["aer"]) == pytest.approx(scores["strict_f1"])
    assert alignment_scores(sure, sure, possible)["aer"] == 0
    assert scores["signature"] == alignment_scores(sure, sure, possible)["signature"] != strict["signature"]


def test_no_links():
    assert alignment_scores([[]], [[(0, 0)]])["aer"] == alignment_scores([[]], [[]])["f1"] == 1
    with pytest.raises(ValueError, match="predictions for 1 sentence pairs, but the reference has 2"):
        alignment_scores([[]], [[], []])


def test_paired_test_tells_a_better_system_from_chance():
    rng = random.Random(0)
    sure = random_links(rng)
    assert compare_alignments(sure, random_links(rng), sure)["aer"]["p_value"] < 0.002
    assert compare_alignments(sure, sure, sure)["aer"] == {"difference": 0, "interval": [0, 0], "p_value": 1}
    by_chance = [
        compare_alignments(random_links(rng), random_links(rng), sure, resamples=200)["aer"]["p_value"] < 0.05
        for _ in range(100)
    ]
    assert sum(by_chance) <= 12


def test_correlations_and_intervals_agree_with_scipy():
    rng = np.random.default_rng(0)
    rated = rng.integers(10, size=200).astype(float)
    predicted = (rated + rng.normal(0, 3, 200)).round()
    scores = correlation_scores([*predicted, math.nan, None], [*rated, 1, 2])
    assert scores["pearson"] == pytest.approx(stats.pearsonr(predicted, rated)[0])
    assert scores["spearman"] == pytest.approx(stats.spearmanr(predicted, rated)[0])
    assert scores["coverage"] == 200 / 202
    draws = [stats.spearmanr(predicted[draw], rated[draw])[0] for draw in rng.integers(200, size=(1000, 200))]
    assert scores["spearman_interval"] == pytest.approx(np.percentile(draws, [2.5, 97.5]), abs=0.02)
    assert compare_correlations(rated, predicted, rated)["spearman"]["p_value"] < 0.002


def test_a_correlation_that_does_not_exist():
    assert math.isnan(correlation_scores([0.1, 0.1, 0.1], [1, 2, 3])["pearson"])
    with pytest.raises(ValueError, match="needs 2 scored pairs"):
        correlation_scores([math.nan, 1], [1, 2])
