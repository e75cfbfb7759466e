"""Each recipe, at toy size, on a folder laid out like the public data."""

import gzip
import json
from pathlib import Path

import pytest

from hf_bilingual import Aligner
from hf_bilingual.data import read_alignments
from hf_bilingual.model_folder import BUNDLED

ROWS = list(read_alignments("javi-align", split="validation"))
CORPORA = {"kyoto-ja-en", "alt-ja-vi-en-id-ms", "tatoeba-en-vi", "tatoeba-en-ja", "d2l-en-vi"}


def bundled_model(name, commit, run):
    """A clone need not have the history."""
    return BUNDLED / name


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from scripts.common import alignment_sets
    from scripts.recipes import teachers

    def save(name, lines):
        (file := tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(gzip.compress("\n".join(lines).encode()))

    def read(source, split=None):
        return iter(ROWS[:3]) if source == "javi-align" else read_alignments(source)

    monkeypatch.setattr(teachers, "released_model", bundled_model)
    monkeypatch.setattr(alignment_sets, "read_alignments", read)
    monkeypatch.setattr(alignment_sets, "KFTT_DEVELOPMENT_PAIRS", 1)
    scored = [*alignment_sets.DEVELOPMENT, *alignment_sets.TEST]
    for name in {"czenali-en-cs", "ges-en-sv", "alibi-fr-en", *(labelled.name for labelled in scored)}:
        for split in ("train", "dev", "test"):
            extra = {"src_scored": [0, 1], "tgt_scored": [0, 1]}
            save(f"alignment/{name}/{split}.jsonl.gz", (json.dumps(row | extra) for row in ROWS[:3]))
    lines = [f"本が{n}冊ある。\tCó {n} quyển sách.\tThere are {n} books." for n in range(6)]
    for name in CORPORA:
        columns = {"tatoeba-en-vi": (2, 1), "tatoeba-en-ja": (2, 0)}.get(name, (0, 1, 2))
        rows = (line.split("\t") for line in ["ja\tvi\ten", *lines])
        save(f"parallel/{name}.tsv.gz", ("\t".join(row[column] for column in columns) for row in rows))
    save("parallel/ntrex-ja-vi-en.tsv.gz", ["ja\tvi\ten", lines[0]])
    return tmp_path / "data"


def test_fast(data, tmp_path, monkeypatch):
    from scripts.recipes import fast

    monkeypatch.setattr(fast, "released_model", bundled_model)
    monkeypatch.setattr(fast, "TEXTS", [text._replace(start=0) for text in fast.TEXTS])
    monkeypatch.setattr(fast, "EPOCHS", 0.3)
    fast.build(data, tmp_path / "run", tmp_path / "model")
    assert "`kyoto-ja-en`, 5 pairs" in (tmp_path / "model" / "README.md").read_text("utf-8")  # The sixth is held out.
    assert Aligner.from_pretrained(tmp_path / "model").align("猫", "mèo").links == [(0, 0)]


def test_accurate(data, tmp_path, monkeypatch):
    from scripts.recipes import accurate

    monkeypatch.setattr(accurate, "TEXTS", {text._replace(start=0): share for text, share in accurate.TEXTS.items()})
    monkeypatch.setattr(accurate, "TRAINING", {"max_steps": 1, "batch_size": 2})
    accurate.build(data, tmp_path / "run", tmp_path / "model")
    card = (tmp_path / "model" / "README.md").read_text("utf-8")
    assert "`kyoto-ja-en`, 5 pairs" in card and "| kftt-ja-en | test | people | 3 |" in card


def test_span(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from scripts.recipes import span

    shortest = [min(ROWS, key=lambda row: len(row["src"]) + len(row["tgt"]))]
    monkeypatch.setattr(span, "alignment_splits", lambda name: {"train": shortest, "validation": shortest})
    span.build(tmp_path / "run", tmp_path / "model")
    assert "| javi-align | validation | a model | 1 |" in (tmp_path / "model" / "README.md").read_text("utf-8")


def test_a_function_word_is_tied_to_the_partner_of_its_head(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from scripts.recipes.function_words import with_english_function_words, with_small_groups

    czech = {"src": ["The", "dog", "has", "left"], "tgt": ["Pes", "odešel"], "sure": [(1, 0), (3, 1)]}
    assert set(with_english_function_words(czech)["sure"]) == {(0, 0), (1, 0), (2, 1), (3, 1)}
    many_to_many = [(i, j) for i in (2, 3) for j in (1, 2)]
    french = {"sure": [], "possible": [(0, 0), (1, 0), *many_to_many]}
    assert with_small_groups(french)["sure"] == [(0, 0), (1, 0)]
