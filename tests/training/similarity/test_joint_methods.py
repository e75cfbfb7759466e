from itertools import islice

import numpy as np
import pytest
import torch

from hf_bilingual import InputError
from hf_bilingual.data import read_alignments
from hf_bilingual.training.similarity import JointSettings, train_similarity
from hf_bilingual.training.similarity.inputs import Sentences
from hf_bilingual.training.similarity.joint import BilBowa, BiSkip
from hf_bilingual.training.similarity.joint_corpus import JointCorpus
from hf_bilingual.training.similarity.methods import train_jointly

SETTINGS = JointSettings(dimensions=3, window=1, negatives=4, min_count=1, subsample=0, cross_weight=2.5)
SENTENCES = [
    Sentences(["a", "", "b", "c"], ["X", "Y"], [(0, 1), (1, 0), (3, 0)]),
    Sentences(["b", "a"], ["Y", "Z", "X"], [(0, 1)]),
    Sentences(["c", "c"], []),
]
OWN_PAIRS = "ab ba bc cb XY YX ba ab YZ ZY ZX XZ cc cc"
CROSS_PAIRS = "aX Yb cY Xb bY bX Za"


def test_a_batch_holds_each_words_neighbours_and_those_of_its_link():
    corpus = JointCorpus(SENTENCES, SETTINGS)
    batch, words = corpus.collate(corpus.examples), corpus.words[0] + corpus.words[1]
    for name, expected in (("pairs", OWN_PAIRS), ("cross_pairs", CROSS_PAIRS)):
        assert sorted(words[a] + words[b] for a, b in batch[name]) == sorted(expected.split())
    assert [{words[noise] for noise in side} for side in batch["noise"]] == [set("abc"), set("XYZ")]


@pytest.mark.parametrize("model_class", [BilBowa, BiSkip])
def test_loss_and_gradients_against_the_equations(model_class):
    corpus = JointCorpus(SENTENCES, SETTINGS)
    batch, row = corpus.collate(corpus.examples), (corpus.words[0] + corpus.words[1]).index
    weights = np.random.default_rng(0).standard_normal((2, 6, 3))

    def by_the_equations(vectors, contexts):
        def skip_gram(pairs):
            total = 0
            for word, neighbour in pairs.split():
                noise = contexts[batch["noise"][int(neighbour.isupper())].numpy()]
                total += np.log1p(np.exp(-vectors[row(word)] @ contexts[row(neighbour)]))
                total += 4 * np.log1p(np.exp(noise @ vectors[row(word)])).mean()
            return total

        def mean(words):
            return vectors[list(map(row, words))].mean(0)

        omega = sum(((mean(src) - mean(tgt)) ** 2).sum() for src, tgt in (("abc", "XY"), ("ba", "YZX")))
        return skip_gram(OWN_PAIRS) + 2.5 * (omega if model_class is BilBowa else skip_gram(CROSS_PAIRS))

    model = model_class(3, 3, SETTINGS).double()
    model.load_state_dict({"vectors": torch.tensor(weights[0]), "contexts": torch.tensor(weights[1])})
    loss = model(**batch)["loss"]
    loss.backward()
    assert loss.item() == pytest.approx(by_the_equations(*weights))
    steps = 1e-6 * np.eye(weights.size).reshape(-1, *weights.shape)
    slopes = [(by_the_equations(*weights + step) - by_the_equations(*weights - step)) / 2e-6 for step in steps]
    gradients = torch.stack([model.vectors.grad.to_dense(), model.contexts.grad.to_dense()])
    assert gradients.flatten().tolist() == pytest.approx(slopes, abs=1e-5)


@pytest.mark.parametrize("method", ["bilbowa", "biskip"])
def test_a_cipher_is_learned(method):
    rng = np.random.default_rng(0)
    following = rng.integers(30, size=(30, 3))
    sentences = []
    for _ in range(400):
        numbers = [rng.integers(30)]
        while len(numbers) < 6:
            numbers.append(rng.choice(following[numbers[-1]]))
        sentences.append(Sentences([f"v{n}" for n in numbers], [f"e{n}" for n in numbers], [(i, i) for i in range(6)]))
    settings = JointSettings(
        dimensions=24, window=2, subsample=0, epochs=10, cross_weight=30 if method == "bilbowa" else 1
    )
    table = train_jointly(method, sentences, ("vi", "en"), settings)
    source, target = (
        table.vectors(np.array([table.rows(lang)[f"{lang[0]}{n}"] for n in range(30)])) for lang in table.spans
    )
    assert ((source @ target.T).argmax(1) == np.arange(30)).mean() >= 0.9


@pytest.mark.parametrize("method", ["bilbowa", "biskip"])
def test_from_real_sentences_in_either_order(method, tmp_path):
    rows = islice(read_alignments("javi-align", split="train"), 120)
    (tmp_path / "pairs.txt").write_text("".join(f"{row['src_text']} ||| {row['tgt_text']}\n" for row in rows), "utf-8")
    for lang, line in (("vi", "Con voi ăn mía.\n"), ("ja", "象が歩く。\n")):
        (tmp_path / f"{lang}.txt").write_text(line * 3, "utf-8")
    options = {"parallel": tmp_path / "pairs.txt", "text": [tmp_path / "vi.txt", tmp_path / "ja.txt"]}
    model = train_similarity(method, tmp_path / "model", langs=("vi", "ja"), dimensions=16, epochs=2, **options)
    assert {"tôi", "voi"} <= set(model.words("vi"))
    assert {"は", "象"} <= set(model.words("ja"))
    assert "120 sentence pairs" in model.card


def test_too_little_text(tmp_path):
    (tmp_path / "pairs.tsv").write_text("en\tvi\nOne dog.\tMột con chó.\n", "utf-8")
    with pytest.raises(InputError, match="no word occurs 2 times"):
        train_similarity("bilbowa", tmp_path / "model", parallel=tmp_path / "pairs.tsv")
