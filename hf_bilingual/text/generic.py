"""Any other language: Unicode word boundaries (UAX #29)."""

from collections.abc import Iterator

import regex

from hf_bilingual.text.normalization import Span

_WORD = regex.compile(r"\S+?(?:\b|(?=\s)|\Z)", regex.WORD | regex.V1)


def word_spans(text: str) -> Iterator[Span]:
    return (match.span() for match in _WORD.finditer(text))
