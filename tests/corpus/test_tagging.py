import unicodedata

from hf_bilingual.corpus.tagging import tag_words
from hf_bilingual.text import segment


def test_japanese_entities_are_spread_over_our_shorter_words():
    words = [word.text for word in segment("田中は1980年に東京大学へ行った。")]
    tags = dict(zip(words, zip(*tag_words(words, "ja"), strict=True), strict=True))
    assert tags["田中"] == ("名詞", "B-PERSON")
    assert [tags[word][1] for word in ("1980", "年", "東京", "大学")] == ["B-DATE", "I-DATE", "B-FAC", "I-FAC"]
    assert (tags["へ"], tags["行っ"]) == (("助詞", "O"), ("動詞", "O"))


def test_vietnamese_words_stay_as_they_are_cut_however_they_are_spelled():
    words = ["Tôi", "sống", "ở", "Hà Nội", "."]
    tags = tag_words(words, "vi")
    assert tags == (["P", "V", "E", "Np", "CH"], ["O", "O", "O", "B-LOC", "O"])
    assert tag_words([unicodedata.normalize("NFD", word).replace(" ", "_") for word in words], "vi") == tags


def test_odd_words_get_one_tag_each():
    words = ["ﾄｳｷｮｳ", "\u3000", "\x00", "New York", "㈱", "😀", "\u200b", "本"]
    for lang in ("ja", "vi"):
        assert list(map(len, tag_words(words, lang))) == [len(words)] * 2
    assert tag_words(words, "ja").pos[-1] in ("名詞", "接尾辞")
    assert tag_words(["book"], "en") is None
