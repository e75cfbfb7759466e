"""What people call their columns."""

import re
import unicodedata

_LANGUAGE_NAMES = {
    "en": "en eng english tiếnganh tienganh anh 英語 英文",
    "vi": "vi vie vn vietnamese tiếngviệt tiengviet việt viet ベトナム語 越語",
    "ja": "ja jp jpn japanese tiếngnhật tiengnhat nhật 日本語 和文",
    "zh": "zh chinese tiếngtrung 中国語",
    "ko": "ko korean tiếnghàn 韓国語",
    "fr": "fr french",
    "de": "de german",
    "es": "es spanish",
    "it": "it italian",
    "pt": "pt portuguese",
    "ru": "ru russian",
    "cs": "cs czech",
    "ro": "ro romanian",
    "sv": "sv swedish",
    "fa": "fa persian",
    "th": "th thai",
}
_LANGUAGE_OF = {name: code for code, names in _LANGUAGE_NAMES.items() for name in names.split()}
_COLUMN_WORDS = (
    "ssent tsent src source tgt trg target text sentence sent original translation word w term lang language pos "
    "score similarity sim rating mean gold human predicted prediction id no index links alignment sure possible vector "
    "stt câu cau từ tu nguồn đích dịch điểm 原文 訳文 単語 番号 類似度"
)
_ANY_WORD = "|".join(sorted([*_LANGUAGE_OF, *_COLUMN_WORDS.split()], key=len, reverse=True))
_HEADING = re.compile(rf"(?:(?:{_ANY_WORD})s?\d{{0,2}}){{1,3}}")
_LANGUAGE_HEADING = re.compile(r"(?:word|text|sentence|từ|câu)?(.+?)(?:word|text|sentence)?s?")


def heading_key(heading: str) -> str:
    """One spelling for `Word 1`, `word_1` and `WORD1`."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading.casefold()))


def is_heading(cell: object) -> bool:
    """Whether the cell is made of words that name columns."""
    return isinstance(cell, str) and len(cell) < 40 and bool(_HEADING.fullmatch(heading_key(cell)))


def heading_language(heading: str) -> str | None:
    """The code of the language that a heading such as `vi`, `English word` or `日本語` names."""
    key = heading_key(heading)
    named = _LANGUAGE_HEADING.fullmatch(key)
    return _LANGUAGE_OF.get(key) or (_LANGUAGE_OF.get(named[1]) if named else None)
