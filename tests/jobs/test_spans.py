import json
from itertools import combinations
from random import Random

import pytest

from hf_bilingual import Aligner, Alignment, InputError, project_spans
from hf_bilingual.jobs.spans.search import is_balanced


def linked(src, tgt, links, scores=None, langs=("en", "vi")):
    """Words are parted by `|`, and links are as `0-0 1-2`."""
    cells = [link.split("-") for link in links.split()]
    return Alignment.from_words(src.split("|"), tgt.split("|"), cells, scores, src_lang=langs[0], tgt_lang=langs[1])


def projected(result, *texts):
    spans = [{"start": (start := result.src_text.index(text)), "end": start + len(text)} for text in texts]
    return [span and span["text"] for span in project_spans(result, spans)]


def test_a_span_keeps_its_keys_and_one_without_links_is_none():
    result = linked("図書|館|で|本", "sách|ở|thư viện", "0-2 1-2 3-0", langs=("ja", "vi"))
    library, particle = project_spans(result, [{"start": 0, "end": 4, "label": "LOC"}, {"start": 5, "end": 6}])
    assert library == {"start": 7, "end": 15, "label": "LOC", "text": "thư viện", "score": pytest.approx(1, abs=0.3)}
    assert particle is None


@pytest.mark.parametrize(
    ("src", "tgt", "wanted"),
    [
        ("The UN estimates 5 million.", "Liên Hợp Quốc ước tính 5 triệu.", {"UN": "Liên Hợp Quốc"}),
        ("true に設定します。", "Đặt thành true (đúng).", {"true": "true"}),
        ("Run dmesg first.", "Trước tiên chạy lệnh dmesg.", {"dmesg": "dmesg"}),
        ("US-China trade is growing.", "Thương mại Mỹ-Trung Quốc đang tăng.", {"US": "Mỹ", "China": "Trung Quốc"}),
        ("Thương mại Mỹ-Trung Quốc đang tăng.", "US-China trade is growing.", {"Mỹ": "US", "Trung Quốc": "China"}),
        ("Click Save.", "Nhấn Lưu.", {"Save": "Lưu"}),
        ("I left Kyoto Station.", "京都駅を出た。", {"Kyoto Station": "京都駅", "Kyoto": "京都"}),
    ],
)
def test_edges_from_a_default_result_also_after_saving(aligner, src, tgt, wanted):
    result = aligner.align(src, tgt)
    saved = Alignment.from_dict(json.loads(json.dumps(result.to_dict())))
    assert projected(result, *wanted) == projected(saved, *wanted) == list(wanted.values())


@pytest.mark.parametrize(
    ("pair", "wanted"),
    [
        (("UN|estimates", "Liên Hợp Quốc ước tính", "0-0 1-0"), {"UN": "Liên Hợp Quốc"}),
        (("Hide|command", "lệnh Ẩn", "0-0 1-0"), {"Hide": "Ẩn", "command": "lệnh"}),
        (("US-China|trade", "thương mại|Mỹ-Trung|Quốc", "0-1 0-2 1-0"), {"US": "Mỹ", "China": "Trung Quốc"}),
        (("Image|bar", "Thanh Ảnh", "0-0 1-0"), {"Image": "Ảnh"}),
        (("US-China|trade", "thương mại|Mỹ-Trung|Quốc", "0-1 0-2 1-0"), {"China": "Trung Quốc"}),
        (("yes|now", "ừ|(|đúng|vậy|)|ngay", "0-0 0-2 0-3 1-5"), {"yes": "ừ ( đúng vậy )"}),
        (("Ford's|plant", "nhà máy|của|Pho", "0-1 0-2 1-0"), {"Ford": "Pho"}),
        (("sell|cars", "bán|những|xe", "0-0 1-2"), {"cars": "những xe"}),
        (("in|1997", "vào|năm|1997", "0-0 1-2"), {"1997": "năm 1997"}),
        (("year|1997", "năm|1997", "0-0 1-1"), {"1997": "1997"}),
        (("I|can|stop", "tôi|có thể|can|ngăn", "0-0 1-1 2-2 2-3"), {"can": "có thể"}),
        (("run|grep", "chạy|grep", "0-0"), {"grep": "grep"}),
        (("5|thousand", "5.000", "0-0 1-0"), {"5": "5.000"}),
        (("an|x", "bán|x", "1-1"), {"an": None}),
    ],
)
def test_edges(pair, wanted):
    assert projected(linked(*pair), *wanted) == list(wanted.values())


@pytest.mark.parametrize(
    ("pair", "wanted"),
    [
        (("EU|rules", "normas|de|la|UE", "0-1 0-2 0-3 1-0"), {"EU": "UE"}),
        (("Parliament|votes", "Das|Parlament|wählt", "0-0 0-1 1-2"), {"Parliament": "Parlament"}),
        (("in|Europe", "nell|'|Europa", "0-0 1-0 1-1 1-2"), {"Europe": "Europa"}),
        (("the|house", "la|casa", "0-0 1-1"), {"the house": "la casa"}),
        (("in|Cairo|today", "en|El|Qahira|hoy", "0-0 1-1 1-2 2-3"), {"Cairo": "El Qahira"}),
    ],
)
def test_an_article_that_the_source_lacks_stays_outside(pair, wanted):
    assert projected(linked(*pair, langs=("en", "und")), *wanted) == list(wanted.values())


def test_a_span_bridges_unlinked_words_but_drops_a_stray_link():
    result = linked("x|y", "A|B|C|D|E|F", "0-0 0-2 1-3 1-4 0-5", [1, 1, 1, 1, 0.5])
    assert projected(result, "x") == ["A B C"]


def test_a_weak_link_moves_an_edge_but_makes_no_span():
    result = linked("x|y", "A|B|C", "0-0 0-1 1-2", [1, 0.3, 0.3]).with_threshold(0.4)
    assert projected(result, "x", "y") == ["A B", None]


def test_a_doubtful_span_scores_less():
    def score(links, scores):
        return project_spans(linked("x|y", "A|B|C", links, scores), [{"start": 0, "end": 1}])[0]["score"]

    assert score("0-0 1-1", [1, 1]) > 0.9 > 0.6 > score("0-0 1-1", [0.5, 1])
    assert score("0-0 0-1 1-1", [1, 1, 1]) < 0.6


def test_offsets_are_read_as_data_frames_write_them():
    result = linked("x|yy", "A|B", "0-0 1-1")
    assert [it["text"] for it in project_spans(result, [{"start": 2.0, "end": "4"}, {"start": "0.0", "end": 1}])] == [
        "B",
        "A",
    ]
    for span in ({"start": 2, "end": 99}, {"start": 0.5, "end": 1}, {"start": False, "end": True}, {"end": 1}, [0, 1]):
        with pytest.raises(InputError, match="start < end"):
            project_spans(result, [span])
    with pytest.raises(InputError, match="The span of 'yy' has the offsets of 'x'"):
        project_spans(result, [{"start": 0, "end": 1, "text": "yy"}])


def test_laws_of_random_spans():
    random, words = (
        Random(0),
        ["a", "Bb", "thư viện", "Mỹ-Trung Quốc", "(", ")", "các", "1997", "năm", "", " ", "《", "》"],
    )
    found = 0
    for _ in range(600):
        src, tgt = (random.choices(words, k=random.randint(2, 9)) for _ in range(2))
        links = list({(random.randrange(len(src)), random.randrange(len(tgt))) for _ in range(8)})
        result = Alignment.from_words(src, tgt, links, [random.uniform(0.05, 1) for _ in links], tgt_lang="vi")
        edges = [sorted(random.sample(range(len(result.src_text) + 1), 2)) for _ in range(4)]
        spans = [{"start": start, "end": end, "from": (start, end)} for start, end in edges]
        places = project_spans(result, spans)
        assert places[::-1] == project_spans(result, spans[::-1])
        for place in (places := list(filter(None, places))):
            assert place["text"] == result.tgt_text[place["start"] : place["end"]] != ""
            assert 0 <= place["score"] <= 1
        for one, other in combinations(sorted(places, key=lambda it: (it["from"][0], -it["from"][1])), 2):
            if one["from"][1] <= other["from"][0]:
                assert one["end"] <= other["start"] or other["end"] <= one["start"]
            elif other["from"][1] <= one["from"][1]:
                assert one["start"] <= other["start"] and other["end"] <= one["end"]
        found += len(places)
    assert found > 1000


def test_brackets_balance_on_random_links():
    random, tgt = (
        Random(0),
        ["Đặt", "(", "giá", "trị", '"', "đúng", '"', ")", "cho", "「", "ô", "[", "A", "]", "」", "này"],
    )
    for _ in range(300):
        links = [(0, j) for j in random.sample(range(len(tgt)), 3)] + [(1, random.randrange(len(tgt)))]
        if all(not tgt[j].isalpha() for i, j in links if not i):
            continue
        (text,) = projected(Alignment.from_words(["x", "y"], tgt, links), "x")
        assert is_balanced(text) and text.count("(") == text.count(")"), text


def test_every_word_of_a_long_pair_as_a_span():
    result = Aligner.from_pretrained("fast", threads=1).align("I read books. " * 30, "Tôi đọc sách. " * 30)
    spans = [{"start": word.start, "end": word.end} for word in result.src]
    starts = [span["start"] for span in project_spans(result, spans) if span]
    assert len(set(starts)) == len(starts) > 100
