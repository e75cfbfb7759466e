"""Words with offsets into the caller's own string."""

from collections.abc import Iterable, Sequence

from hf_bilingual.text.cutting import Word, cut, words_from_fields
from hf_bilingual.text.identification import detect_language
from hf_bilingual.text.language import language_code, record_of

CutPair = tuple[Sequence[str], Sequence[str]]
"""The words of a sentence and of its translation."""


def segment(text: str, lang: str | None = None, *, syllables: bool = False) -> list[Word]:
    """Cut raw text into words. With `syllables`, Vietnamese is cut into syllables instead."""
    record = record_of(language_code(lang) if lang else detect_language(text))
    return cut(text, (syllables and record.syllable_spans) or record.word_spans)


def words_as_given(words: Iterable[str]) -> list[Word]:
    """Words that are already cut, with offsets into `" ".join(words)`."""
    end = -1
    return words_from_fields([(word, end + 1, end := end + 1 + len(word)) for word in words])


def join_words(words: Iterable[str], lang: str) -> str:
    """Words as their language writes them in a row. Two in Latin letters keep a space in any language."""
    joiner = record_of(lang).joiner
    pieces: list[str] = []
    for word in filter(None, words):
        if pieces:
            edges = pieces[-1][-1] + word[0]
            pieces.append(" " if edges.isascii() and edges.isalpha() else joiner)
        pieces.append(word)
    return "".join(pieces)
