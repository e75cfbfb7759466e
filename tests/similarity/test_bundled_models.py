import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from hf_bilingual import InputError, WordSimilarity
from hf_bilingual.cli import main
from hf_bilingual.data import read_rated_pairs
from hf_bilingual.metrics import correlation_scores
from hf_bilingual.models.base_encoder import BaseEncoder
from hf_bilingual.similarity.modeling_similarity import SimilarityModel
from hf_bilingual.similarity.vocabulary import UnknownWordError


@pytest.fixture(scope="module")
def default():
    return WordSimilarity.from_pretrained(download_encoder=True)


@pytest.mark.parametrize(("name", "megabytes", "spearman"), [("default", 15, 0.88), ("mapping", 4, 0.58)])
def test_size_and_accuracy(name, megabytes, spearman):
    model = WordSimilarity.from_pretrained(name, download_encoder=True)
    assert sum(file.stat().st_size for file in model.folder.iterdir()) <= megabytes * 1e6
    rows = read_rated_pairs("envi-sim400")
    predicted = model.score_pairs([(row["word1"], row["word2"]) for row in rows], unknown="nan")
    scores = correlation_scores(predicted, [row["score"] for row in rows], resamples=0)
    assert scores["spearman"] >= spearman
    assert scores["coverage"] > 0.85


def test_three_languages_and_opposites(default):
    assert default.most_similar("library", k=1)[0][0] == "thư viện"
    assert default.most_similar("図書館", k=1, langs=("ja", "en"))[0][0] == "library"
    assert default.similarity("hot", "nóng") > default.similarity("hot", "ấm") > default.similarity("hot", "lạnh")
    assert default.similarity("chó", "dog") == default.similarity("dog", "chó")
    assert default.similarity("dog", "dog", langs=("en", "en"), scale="0-10") == pytest.approx(10, abs=1e-3)


def test_a_vietnamese_word_that_is_spelled_like_an_english_one(default):
    assert default.similarity("tremble", "run") > 0.7 > default.similarity("run", "run")
    assert "buy" not in dict(default.most_similar("buy"))


def test_words_outside_the_table_land_in_the_same_space(default):
    assert "the public library" not in default.words("en")
    assert "thư viện" in [word for word, _ in default.most_similar("The public library", k=5)]
    assert default.similarity("Bibliothek", "thư viện", langs=("de", "vi")) > 0.6
    assert default.unknown_words(["\U0001d11e", " ", "[SEP]"], "en") == ["\U0001d11e", " "]
    with pytest.raises(InputError, match="too long"):
        default.similarity("very " * 600, "chó")


def test_a_batch_equals_its_items_in_any_thread(default):
    rng = np.random.default_rng(0)
    pairs = list(zip(*(rng.choice(default.words(lang), 3000).tolist() for lang in ("en", "vi")), strict=True))
    pairs += [("a small brown dog", "con chó nhỏ màu nâu"), ("the old cats", "mèo")]
    with ThreadPoolExecutor(4) as pool:
        single = list(pool.map(lambda pair: default.similarity(*pair), pairs[-200:]))
    assert default.score_pairs(pairs)[-200:] == pytest.approx(single, abs=1e-5)


def test_it_pickles_as_its_name(default):
    assert len(pickle.dumps(default)) < 500
    assert pickle.loads(pickle.dumps(default)).similarity("dog", "mèo") == default.similarity("dog", "mèo")


def test_a_typo_downloads_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    asked = []

    def download(_, filename):
        asked.append(filename)
        raise ConnectionError

    monkeypatch.setattr(BaseEncoder, "_download", download)
    with pytest.raises(UnknownWordError, match=r"'dgoo' \(en.*download_encoder="):
        WordSimilarity.from_pretrained().similarity("dgoo", "chó")
    assert not asked
    with pytest.raises(ConnectionError):
        WordSimilarity.from_pretrained(download_encoder=True).similarity("dgoo", "chó")
    assert asked


def test_guesses_are_asked_for_and_marked(tmp_path, capsys):
    rated = tmp_path / "misspelt.tsv"
    rated.write_text("dog\tchó\t9\nasdfgh\tqwrtzp\t0\ncat\tmèo\t8.5\nhot\tlạnh\t1\nbook\tbàn\t2\n", "utf-8")

    def output(*args):
        assert main([*args, str(rated)]) == 0
        return capsys.readouterr().out

    guessed = [
        json.loads(line) for line in output("similarity", "--download-encoder", "--format", "jsonl").splitlines()
    ]
    assert [row["guess"] for row in guessed] == [False, True, False, False, False]
    assert "1 of the pairs scored by a guess" in output("evaluate", "--download-encoder", "--model", "default")
    # The encoder is in the cache by now, and that changes nothing.
    plain = [json.loads(line)["score"] for line in output("similarity", "--format", "jsonl").splitlines()]
    assert plain == [None if row["guess"] else row["score"] for row in guessed]


def test_words_in_the_table_need_no_heavy_library(tmp_path):
    code = (
        "import sys; from hf_bilingual.cli import main; main(['similarity', 'dog', 'chó']);"
        "print(sorted({'torch', 'transformers', 'gensim', 'scipy', 'huggingface_hub'} & set(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, env=os.environ | {"HF_HOME": str(tmp_path)}
    )
    score, imported = done.stdout.decode().splitlines()
    assert float(score) > 0.7
    assert imported == "[]"


@pytest.mark.parametrize("name", ["default", "small"])
def test_the_transformers_model_is_the_same_model(name, default, small, tmp_path):
    words = default if name == "default" else small
    words.save_pretrained(tmp_path / "first")
    model = SimilarityModel.from_pretrained(tmp_path / "first")
    ids = [torch.tensor([words.table.rows(lang)[word]]) for word, lang in (("cat", "en"), ("chó", "vi"))]
    expected = words.similarity("cat", "chó")
    output = model(*ids, labels=torch.ones(1))
    assert output.similarity.item() == pytest.approx(expected, abs=1e-5)
    assert output.loss.item() == pytest.approx((1 - expected) ** 2, abs=1e-5)
    model.save_pretrained(tmp_path / "second")
    again = WordSimilarity.from_pretrained(tmp_path / "second")
    assert again.card == words.card
    for tensor, values in words.table.tensors.items():
        np.testing.assert_allclose(again.table.tensors[tensor], values, atol=1e-6)


@pytest.mark.parametrize(
    ("typed", "translation"),
    [
        ("せんせい", "giáo viên"),
        ("ねこ", "mèo"),
        ("ほん", "sách"),
        ("買いました", "mua"),
        ("bought", "mua"),
        ("残業", "tăng ca"),
        ("compiler", "trình biên dịch"),
        ("thư viện", "library"),
    ],
)
def test_words_as_people_type_them(default, typed, translation):
    assert translation in dict(default.most_similar(typed, k=5))


def test_a_rare_homophone_does_not_answer_for_a_common_word(default):
    assert "tuyên thệ" not in dict(default.most_similar("せんせい"))
    assert {"đũa", "cây cầu"} <= dict(default.most_similar("はし")).keys()


@pytest.mark.parametrize(("word", "acronym"), [("nhà", "dom"), ("lửa", "api"), ("chiến đấu", "boj")])
def test_an_acronym_is_not_taken_for_a_word_of_another_language(default, word, acronym):
    assert acronym not in dict(default.most_similar(word))


def test_the_table_has_no_fragments_and_no_foreign_words(default):
    assert not {"買わ", "買お", "買っ"} & set(default.words("ja"))
    assert not {"casa", "dogs", "went"} & set(default.words("en"))


@pytest.mark.parametrize(("word", "synonym", "opposite"), [("大きい", "巨大", "小さい"), ("増える", "増加", "減る")])
def test_japanese_synonyms_and_opposites(default, word, synonym, opposite):
    assert default.similarity(word, synonym) > default.similarity(word, opposite) + 0.3


def test_obscene_words_are_not_offered(default):
    assert "cứt" not in dict(default.most_similar("feces", k=50))
    assert "cứt" in dict(default.most_similar("shit", k=50))
