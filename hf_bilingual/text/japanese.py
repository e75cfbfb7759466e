"""Japanese: UniDic short units, by MeCab."""

import re
from collections.abc import Iterator
from functools import cache
from threading import Lock
from typing import Any

from hf_bilingual.text.normalization import Span

_SAME_CHARACTER = re.compile(r"(.)\1*")
# MeCab takes quadratic time on a long run of one script, so it gets pieces that end at a full stop if one is near.
_PIECE = re.compile(r"(?s).{1,2000}(?:\Z|[。\s])|.{1,2000}")
_TAGGER_LOCK = Lock()  # A tagger keeps the last sentence's lattice.


@cache
def tagger() -> Any:
    import fugashi
    import unidic_lite

    # Naming the dictionary keeps the cuts the same when the full UniDic is installed as well.
    return fugashi.Tagger(f'-Owakati -d "{unidic_lite.DICDIR}" -r "{unidic_lite.DICDIR}/mecabrc"')


def word_spans(text: str) -> Iterator[Span]:
    position = 0
    for piece in _PIECE.findall(text):
        with _TAGGER_LOCK:
            surfaces = tagger().parse(piece).split()  # Asked for nodes, fugashi keeps every word that it has seen.
        for surface in surfaces:
            start = text.index(surface, position)
            position = start + len(surface)
            if len(surface) > 1 and surface[0].isascii() and not any(map(str.isalnum, surface)):
                # MeCab joins a run of ASCII symbols, such as `)!`, into one unknown word.
                yield from (run.span() for run in _SAME_CHARACTER.finditer(text, start, position))
            else:
                yield start, position
