import pytest

from hf_bilingual import InputError
from hf_bilingual.data import read_alignments
from hf_bilingual.training.protocol import protocol_tables, random_splits, run_protocol, scores_on_splits

ROWS = [row for row in read_alignments("javi-align") if len(row["src"]) <= 10][:150]


def test_splits_have_the_papers_sizes_and_follow_the_seed():
    splits = random_splits(2646)
    assert [(len(train), len(test)) for train, test in splits] == [(2303, 343)] * 5
    assert all(sorted(train + test) == list(range(2646)) for train, test in splits)
    assert len({tuple(test) for _, test in splits}) == 5
    assert random_splits(2646, 2) == splits[:2] != random_splits(2646, 2, seed=1)
    with pytest.raises(InputError, match="too few"):
        random_splits(3)


def test_tables_give_the_mean_and_spread_against_sure_links_alone():
    rows = [{"sure": [[0, 0]], "possible": [[1, 1]]}] * 2
    links = {"reverse": [[(0, 0)], [(0, 0), (1, 1)]], "union": [[(0, 0)], [(0, 0)]]}
    scores = scores_on_splits(links, rows, [([1], [0]), ([0], [1])])
    lines = protocol_tables({"mine": scores}, ("ja", "vi")).splitlines()
    assert lines[2] == "| vi→ja | mine | 75.00 ± 35.36 | 100.00 ± 0.00 | 83.33 ± 23.57 |"
    assert lines[-1] == "| union | mine | 100.00 ± 0.00 | 100.00 ± 0.00 | 100.00 ± 0.00 |"


def test_a_statistical_system_is_scored_in_each_direction_and_symmetrisation(tmp_path):
    splits = run_protocol(ROWS, tmp_path, "ibm4")
    assert len(splits) == 5
    for scores in splits:
        assert scores["intersect"]["precision"] > scores["union"]["precision"] > 0.15
        assert scores["union"]["recall"] >= max(scores["forward"]["recall"], scores["reverse"]["recall"])


def test_the_one_pass_model_is_trained_afresh(tmp_path):
    (scores,) = run_protocol(ROWS[:16], tmp_path, "one-pass", splits=1, max_steps=1)
    assert list(scores) == ["one grid"]
    card = (tmp_path / "one-pass/split-1/README.md").read_text("utf-8")
    assert "14 sentence pairs" in card
    assert "the base encoder" in card
