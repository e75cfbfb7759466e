from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from hf_bilingual import Aligner, Document, InputError
from hf_bilingual.alignment.documents.lattice import SHAPES, Lattice
from hf_bilingual.alignment.documents.texts import MAX_SENTENCES
from hf_bilingual.data import read_alignments
from scripts.benchmarks.documents import damaged

PAIRS = [(row["src_text"], row["tgt_text"]) for row in read_alignments("javi-align", split="validation")]
JA = (
    "図書館\n\n私は図書館で本を読みます。そこは静かです。午後は友達と\n公園を散歩しました。\n\n明日は雨が降るでしょう。"
)
VI = (
    "Thư viện\n\nTôi đọc sách ở thư viện, nơi đó rất yên tĩnh. Buổi chiều tôi đi dạo công viên với bạn.\n\n"
    "Giá vàng thế giới tăng mạnh trong tuần qua.\n\nNgày mai có lẽ trời sẽ mưa."
)


@pytest.fixture(scope="module")
def fast():
    return Aligner.from_pretrained("fast", threads=1)


def indices(groups):
    return [(group.src, group.tgt) for group in groups]


def share_found(aligner, row):
    found = set(indices(aligner.align_documents(row["src"], row["tgt"])))
    return np.mean([(tuple(src), tuple(tgt)) in found for src, tgt in row["groups"]])


def test_texts_become_groups_with_offsets(fast):
    groups = fast.align_documents(JA, VI)
    assert indices(groups) == [((0,), (0,)), ((1, 2), (1,)), ((3,), (2,)), ((), (3,)), ((4,), (4,))]
    assert groups[1].src_text == JA[slice(*groups[1].src_span)] == "私は図書館で本を読みます。そこは静かです。"
    assert (groups[3].src_text, groups[3].src_span, groups[3].paired) == ("", None, False)
    assert all(0.5 < group.score <= 1 for group in groups)


def test_accurate_takes_any_language(aligner, fast):
    german = ["Der Berg ist sehr hoch.", "Wir haben ihn im Sommer bestiegen.", "Das Wetter war schlecht."]
    french = ["La montagne est très haute.", "Nous l'avons gravie en été, et le temps était mauvais."]
    groups = aligner.align_documents(german, french)
    assert indices(groups) == [((0,), (0,)), ((1, 2), (1,))]
    assert groups[1].src_text == " ".join(german[1:])
    with pytest.raises(InputError, match="source is in none of this model's languages"):
        fast.align_documents(german, french)
    assert fast.align_documents(german, french, any_language=True)


def test_dropped_joined_and_moved_sentences_are_found(fast):
    assert share_found(fast, damaged(PAIRS[:80], Random(1), moved=True)) > 0.9


@pytest.mark.parametrize("order", [[*range(7, 14), *range(7)], [0, 1, 2, 9, 10, *range(3, 9), 11, 12, 13]])
def test_moved_passages(aligner, order):
    groups = aligner.align_documents([ja for ja, _ in PAIRS[:14]], [PAIRS[index][1] for index in order])
    assert indices(groups) == [((index,), (order.index(index),)) for index in range(14)]


def test_a_text_that_repeats_itself_keeps_its_order(fast):
    src, tgt = zip(*PAIRS[:6] * 12, strict=True)
    assert indices(fast.align_documents(src, tgt)) == [((index,), (index,)) for index in range(72)]


def test_a_long_untranslated_part_and_unrelated_texts(aligner):
    src, tgt = [ja for ja, _ in PAIRS[:70]], [vi for _, vi in PAIRS[:5] + PAIRS[65:70]]
    sure = set(indices(group for group in aligner.align_documents(src, tgt) if group.paired and not group.doubtful))
    right = {((i,), (j,)) for j, i in enumerate([*range(5), *range(65, 70)])}
    assert sure <= right and len(sure) >= 9  # The fourth pair is an idiom.
    unrelated = aligner.align_documents(src[:20], [vi for _, vi in PAIRS[100:120]])
    assert not any(group.paired and not group.doubtful for group in unrelated)


@pytest.mark.parametrize("seed", range(12))
def test_every_sentence_is_in_one_group_and_swapping_mirrors(fast, seed):
    random = Random(seed)
    sides = [
        [random.choice([pair[side]] * 6 + ["", " ", "…", "\u200b", pair[side] * 30]) for pair in PAIRS[:12]]
        for side in (0, 1)
    ]
    src, tgt = (random.sample(side, random.choice([0, 1, 2, 7, 12])) for side in sides)
    groups = fast.align_documents(src, tgt, any_language=True)
    assert [index for group in groups for index in group.src] == list(range(len(src)))
    assert sorted(index for group in groups for index in group.tgt) == list(range(len(tgt)))
    assert all(b == a + 1 for group in groups for a, b in pairwise(group.tgt))
    mirrored = {(group.tgt, group.src, group.score) for group in fast.align_documents(tgt, src, any_language=True)}
    assert mirrored == {(group.src, group.tgt, group.score) for group in groups}


def test_the_times_of_subtitles_decide_between_equal_lines_despite_a_delay(fast):
    ja, vi = zip(*PAIRS[:8], strict=True)
    src, tgt = [*ja[:4], ja[3], *ja[4:]], list(vi)
    times = [(5.0 * index, 5.0 * index + 3) for index in range(9)]
    for missing in (3, 4):
        later = [(start + 40, end + 40) for start, end in times[:missing] + times[missing + 1 :]]
        groups = fast.align_documents(Document.of_sentences(src, times), Document.of_sentences(tgt, later))
        assert [group.src for group in groups if not group.paired] == [(missing,)]


def test_progress_only_grows_and_ends_full(fast):
    told = []
    fast.align_documents(JA, VI, progress=lambda done, total: told.append(done / total))
    assert told == sorted(told)
    assert told[0] < told[-1] == 1


@pytest.mark.parametrize(
    ("src", "message"),
    [
        (None, "source must be a text or a list of sentences"),
        ([["words"]], "source must be a text or a list of sentences"),
        (["a"] * (MAX_SENTENCES + 1), "50,001 sentences, over the limit"),
        ("a" * 5_000_001, "5,000,001 characters, over the limit"),
    ],
    ids=["none", "words", "sentences", "characters"],
)
def test_refusals(fast, src, message):
    with pytest.raises(InputError, match=message):
        fast.align_documents(src, VI)


def test_the_lattice_agrees_with_listing_every_way():
    lattice = Lattice.around(np.zeros((0, 2), int), 3, 3)
    scores = np.random.default_rng(0).normal(size=lattice.ends.shape)

    def ways(cut):
        if cut == len(lattice.cuts) - 1:
            yield []
        for shape in np.flatnonzero(lattice.ends[cut] < len(lattice.cuts)):
            assert (lattice.cuts[lattice.ends[cut, shape]] == lattice.cuts[cut] + SHAPES[shape]).all()
            yield from ([(cut, shape), *rest] for rest in ways(lattice.ends[cut, shape]))

    weights = {tuple(way): np.exp(sum(scores[step] for step in way)) for way in ways(0)}
    expected = np.zeros_like(scores)
    for way, weight in weights.items():
        expected[*zip(*way, strict=True)] += weight / sum(weights.values())
    assert lattice.probabilities(scores) == pytest.approx(expected, abs=1e-6)
    assert tuple(lattice.best_way(scores)) == max(weights, key=weights.get)


def test_a_long_pair_with_swapped_halves_keeps_its_links(fast):
    pairs = [pair for pair in PAIRS if pair[0].count("。") == pair[1].count(".") == 1][:14]
    src, tgt = "".join(ja for ja, _ in pairs), " ".join(vi for _, vi in pairs[7:] + pairs[:7])
    result = fast.align(src, tgt)
    alone = [words for own in fast.align_batch(pairs) for words in own.word_pairs()]
    assert (Counter(result.word_pairs()) & Counter(alone)).total() > 0.95 * len(alone)
    for i, j in result.links:
        assert src.count("。", 0, result.src[i].start) == (tgt.count(".", 0, result.tgt[j].start) + 7) % 14
    assert sorted(fast.align(tgt, src).links) == sorted((j, i) for i, j in result.links)
    assert list(fast.align_batch([pairs[0], (src, tgt)]))[1] == result
