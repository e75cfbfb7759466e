"""What cutting is in every language: fold the text, set the shared tokens aside, and keep the caller's offsets."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from typing import NamedTuple

from hf_bilingual.text.normalization import Span, fold_with_origins
from hf_bilingual.text.tokens import Token, blank_out, tokens_of_folded

Cutter = Callable[[str], Iterable[Span]]
"""Finds the words of one language in a line of folded text."""

_TRIMMED = re.compile(r"\S(?:.*\S)?")


class Word(NamedTuple):
    """A word; `sentence[start:end] == text`."""

    text: str
    start: int
    end: int

    def __str__(self) -> str:
        return self.text


def words_from_fields(fields: Iterable[tuple[str, int, int]]) -> list[Word]:
    """Twice as quick as calling `Word` on each."""
    return list(map(tuple.__new__, repeat(Word), fields))


def cut(text: str, cutter: Cutter) -> list[Word]:
    """No word spans a line break, a tab or the edge of a shared token."""
    folded, origins = fold_with_origins(text)
    spans: Iterable[Span]
    if "\n" in folded:
        spans = [
            (line.start() + start, line.start() + end)
            for line in _TRIMMED.finditer(folded)
            for start, end in _line_spans(line[0], cutter)
        ]
    else:
        spans = _line_spans(folded, cutter)
    if origins is not None:
        spans = _original_spans(spans, origins)
    return words_from_fields([(text[start:end], start, end) for start, end in spans])


def _line_spans(line: str, cutter: Cutter) -> Iterable[Span]:
    if tokens := tokens_of_folded(line):
        spans = _outside(tokens, cutter(blank_out(line, tokens)), line)
        return sorted([*spans, *(token[1:] for token in tokens)])
    return cutter(line)


def _outside(tokens: list[Token], spans: Iterable[Span], line: str) -> Iterator[Span]:
    """What is left of the spans when the tokens are taken out."""
    ahead = [(len(line), len(line) + 1), *(token[1:] for token in reversed(tokens))]
    for start, end in spans:
        while ahead[-1][1] <= start:
            ahead.pop()
        if end <= ahead[-1][0]:
            yield start, end
            continue
        while start < end:
            if piece := _TRIMMED.search(line, start, min(end, ahead[-1][0])):
                yield piece.span()
            start = ahead.pop()[1] if ahead[-1][1] < end else end


def _original_spans(spans: Iterable[Span], origins: Sequence[Span]) -> list[Span]:
    original: list[Span] = []
    for start, end in spans:
        start, end = origins[start][0], origins[end - 1][1]
        if original and start < original[-1][1]:  # One character that unfolded into several words, such as `½`.
            start = original.pop()[0]
        original.append((start, end))
    return original
