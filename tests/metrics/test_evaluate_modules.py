from pathlib import Path

import evaluate
import pytest

from hf_bilingual.data import load_alignments
from hf_bilingual.metrics import METRICS, alignment_scores, correlation_scores, metric_path
from hf_bilingual.metrics.space_app import build_app


def test_word_alignment_takes_rows_links_or_one_pair_at_a_time():
    metric = evaluate.load(metric_path("word_alignment"), keep_in_memory=True)
    rows = load_alignments("javi-align", split="validation")
    predictions = [[], *(row["sure"][1:] + row["possible"] for row in rows.skip(1))]
    expected = alignment_scores(predictions, rows["sure"], rows["possible"])
    assert metric.compute(predictions=predictions, references=rows) == expected
    for links, row in zip(predictions, rows, strict=True):
        metric.add(prediction=links, reference=row)
    assert metric.compute() == expected
    assert metric.compute(predictions=[[(0, 0), (1, 1)]], references=[[(0, 0)]], resamples=0)["precision"] == 0.5


def test_word_similarity_counts_missing_predictions():
    metric = evaluate.load(metric_path("word_similarity"), keep_in_memory=True)
    scores = metric.compute(**metric.example)
    assert scores == correlation_scores(**metric.example)
    assert (scores["coverage"], scores["spearman"]) == pytest.approx((0.8, 0.8))


@pytest.mark.parametrize("name", METRICS)
def test_the_page_of_a_metric_scores_its_example(name):
    app = build_app(Path(metric_path(name)))
    assert f'"signature": "{name}|' in app.fn(*(box.value for box in app.input_components))
