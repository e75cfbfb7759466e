import json
import pickle
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import count, islice

import pytest

from hf_bilingual import Aligner, InputError, ModelError
from hf_bilingual.alignment.sides import MAX_WORDS
from hf_bilingual.data import read_alignments
from hf_bilingual.metrics import alignment_scores
from hf_bilingual.training.grid_examples import Example

JA, VI = "私は図書館で本を読みます。", "Tôi đọc sách ở thư viện."


@pytest.fixture(scope="module")
def rows():
    return list(read_alignments("javi-align", split="validation"))


def error_rate(aligner, rows):
    links = [result.links for result in aligner.align_batch(rows)]
    return alignment_scores(links, [row["sure"] for row in rows], [row["possible"] for row in rows], resamples=0)["aer"]


def joined(rows):
    return reduce(Example.followed_by, map(Example.from_row, rows)).to_row()


def test_raw_sentences(aligner):
    result = aligner.align(JA, VI)
    assert {("私", "Tôi"), ("図書", "thư viện"), ("本", "sách"), ("読み", "đọc")} <= set(result.word_pairs())
    assert not {"は", "を"} & {src for src, _ in result.word_pairs()}
    assert (result.src_lang, result.tgt_lang) == ("ja", "vi")
    assert result.links == sorted(result.links)
    assert all(aligner.threshold <= score <= 1 for score in result.scores)
    assert all(VI[word.start : word.end] == word.text for word in result.tgt)


def test_lists_are_kept_as_given_and_blank_words_stay_unlinked(aligner):
    result = aligner.align(["本", "を", "\u200b", "読む"], ["đọc", "", "sách"])
    assert [word.text for word in result.tgt] == ["đọc", "", "sách"]
    assert result.links == [(0, 2), (3, 0)]


def test_swapping_the_sides_mirrors_the_result(aligner, rows):
    for row in [*rows[:20], joined(rows[:40]), {"src": ["a", "b"], "tgt": ["a", "b"]}]:
        assert aligner.align(row["tgt"], row["src"]).swapped().links == aligner.align(row["src"], row["tgt"]).links


def test_equivalent_spellings_give_the_same_links(aligner):
    plain = aligner.align("ガラスを10枚買う。", 'Hòa mua 10 tấm "kính".')
    other = aligner.align("ｶﾞﾗｽを１０枚\u200b買う。", unicodedata.normalize("NFD", "Hoà mua\u00a010 tấm “kính”."))
    assert (other.links, other.scores) == (plain.links, plain.scores)


def test_the_spelling_of_a_stop_does_not_move_the_windows(aligner, rows):
    document = joined(rows[:12])
    narrow = [word.replace("。", "｡") for word in document["src"]]
    assert aligner.align(narrow, document["tgt"]).scores == aligner.align(document["src"], document["tgt"]).scores


def test_special_tokens_are_text(aligner):
    assert aligner.align(["本", "[SEP]"], ["[SEP]", "sách"]).scores == (
        aligner.align(["本", "[ SEP ]"], ["[ SEP ]", "sách"]).scores
    )


def test_a_batch_equals_its_items_even_from_several_threads(aligner, rows):
    pairs = [(row["src_text"], row["tgt_text"]) for row in rows[:80]] + [("", ""), (JA, " "), ([], ["a"])]
    with ThreadPoolExecutor(3) as pool:
        alone = list(pool.map(lambda pair: aligner.align(*pair), pairs))
    assert list(aligner.align_batch(pairs)) == alone


def test_batches_are_lazy(aligner):
    endless = ((["本"], ["sách"]) if number < 2 else ([], []) for number in count())
    assert [result.links for result in islice(aligner.align_batch(endless), 3)] == [[(0, 0)], [(0, 0)], []]


def test_threshold(aligner):
    loose = aligner.align(JA, VI, threshold=0.001)
    assert len(loose.links) > len(aligner.align(JA, VI).links)
    assert loose.with_threshold(0.9).links == aligner.align(JA, VI, threshold=0.9).links
    for threshold in (0, 40, float("nan"), "high"):
        with pytest.raises(InputError, match="threshold"):
            aligner.align(JA, VI, threshold=threshold)


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_the_tuned_path_agrees_with_torch(aligner, rows, precision):
    tuned = error_rate(aligner, rows)
    assert tuned < 0.045
    assert error_rate(Aligner.from_pretrained(precision=precision), rows) == pytest.approx(tuned, abs=0.005)


def test_a_document_is_aligned_whole(aligner, rows):
    document = joined(rows)
    assert len(document["src"]) > 2000
    assert error_rate(aligner, [document]) < error_rate(aligner, rows) + 0.025


def test_a_document_with_a_long_untranslated_part(aligner, rows):
    examples = list(map(Example.from_row, rows[:120]))
    examples[30:90] = [example.target_only() for example in examples[30:90]]
    assert error_rate(aligner, [reduce(Example.followed_by, examples).to_row()]) < 0.1


def test_words_of_many_subwords_and_text_without_stops(aligner):
    blob = "-".join(map(str, range(600)))
    assert (0, 1) in aligner.align([blob, "本"], ["sách", blob]).links
    numbers = [str(number) for number in range(1000, 1700)]
    assert (699, 699) in aligner.align(numbers, numbers).links


def test_unrelated_sentences_score_low(aligner):
    assert aligner.align(JA, "Ngày mai trời sẽ mưa to.").pair_score < 0.4 < aligner.align(JA, VI).pair_score


@pytest.mark.parametrize(
    ("pair", "message"),
    [((["a"] * (MAX_WORDS + 1), "a"), "20,001 words"), ((JA, None), "target must be"), ("ab", "two sentences")],
)
def test_a_bad_pair_is_named_after_the_good_ones(aligner, pair, message):
    results = aligner.align_batch([(JA, VI), pair])
    assert next(results).links
    with pytest.raises(InputError, match=f"index 1: .*{message}"):
        next(results)


def test_save_then_load_and_pickle(tmp_path):
    strict = Aligner.from_pretrained(threshold=0.99)
    strict.save_pretrained(tmp_path)
    assert Aligner.from_pretrained(tmp_path).align(JA, VI) == strict.align(JA, VI)
    assert len(pickled := pickle.dumps(strict)) < 1000
    assert pickle.loads(pickled).align(JA, VI) == strict.align(JA, VI)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda weights, _: weights.write_bytes(weights.read_bytes()[:100_000]), "damaged"),
        (lambda weights, _: weights.unlink(), "model.safetensors"),
        (lambda _, config: config.update(format_version=99), "format version 99"),
        (lambda _, config: config.update(model_type="bert"), "type 'bert'"),
        (lambda _, config: config.update(num_hidden_layers=13), "incomplete"),
    ],
)
def test_a_broken_model_is_named(aligner, tmp_path, damage, message):
    shutil.copytree(aligner.folder, tmp_path, dirs_exist_ok=True)
    config = json.loads((tmp_path / "config.json").read_text())
    damage(tmp_path / "model.safetensors", config)
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match=message):
        Aligner.from_pretrained(tmp_path)


def test_saving_spares_what_is_not_such_a_model(aligner, tmp_path):
    (tmp_path / "README.md").write_text("My project")
    with pytest.raises(InputError, match=r"README\.md of something else"):
        aligner.save_pretrained(tmp_path)
    assert (tmp_path / "README.md").read_text() == "My project"


def test_unknown_names_and_options():
    with pytest.raises(ModelError, match=r"not a bundled model \(accurate"):
        Aligner.from_pretrained("acurate")
    with pytest.raises(InputError, match="precision"):
        Aligner.from_pretrained(precision="int3")
    with pytest.raises(InputError, match="device"):
        Aligner.from_pretrained(device="cuda:99")


def test_the_bundled_model_is_small(aligner):
    assert sum(file.stat().st_size for file in aligner.folder.iterdir()) < 5_000_000
