"""Vietnamese: words of one or more syllables, by underthesea."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from threading import Lock

from hf_bilingual.text.normalization import Span

_SYLLABLE = re.compile(
    "(?:ngh?|[cgknpt]h|tr|qu|gi|[bcdđghklmnprstvx])?"
    "(?:[ou]?[aăâeêy]|u?[iy]ê|u[ôơ]|ươ|u?[iy]a|[uư]a|[ioôơuư])"
    "(?:[cn]h|(?<!i)ng|[cmnptiyou])?"
)
_PLAIN_SYLLABLE = re.compile(_SYLLABLE.pattern.translate(str.maketrans("đăâêôơư", "daaeoou")))
_TONES = dict.fromkeys(map(ord, "\u0300\u0301\u0303\u0309\u0323"))
_PIECE = re.compile(r"[^\s_]+|_+")
# No word is this long, and the tagger's own patterns take quadratic time on such runs.
_LONG_RUN = re.compile(r"(?<!\S)\S{300,}")
_TAGGER_LOCK = Lock()  # underthesea publishes its model before it has loaded it.


@lru_cache(maxsize=1 << 16)
def is_syllable(word: str, accents: bool = True) -> bool:
    """Whether Vietnamese spelling allows this syllable, or would if its `accents` had been typed."""
    toneless = unicodedata.normalize("NFD", word.lower()).translate(_TONES)
    return (_SYLLABLE if accents else _PLAIN_SYLLABLE).fullmatch(unicodedata.normalize("NFC", toneless)) is not None


def word_spans(text: str) -> Iterator[Span]:
    for tokens in _tagged_words(text):
        start, end = tokens[0]
        for token in tokens[1:]:
            if _can_join(text[start:end]) and _can_join(text[slice(*token)]):
                end = token[1]
            else:
                yield start, end
                start, end = token
        yield start, end


def syllable_spans(text: str) -> Iterator[Span]:
    for tokens in _tagged_words(text):
        for start, end in tokens:
            pieces = [piece for piece in _PIECE.finditer(text, start, end) if piece.group() != "_"]
            if len(pieces) > 1 and all(is_syllable(piece.group()) for piece in pieces):
                yield from (piece.span() for piece in pieces)
            else:
                yield start, end


def _can_join(token: str) -> bool:
    """The tagger can glue punctuation to a word; and a word that its writer joined with `_` is complete."""
    return "_" not in token and any(map(str.isalnum, token))


def _tagged_words(text: str) -> Iterator[list[Span]]:
    """The tokens of each word. The tagger may respell letters, so they are found by length and not by search."""
    from underthesea import word_tokenize

    position = 0
    for run in [*_LONG_RUN.finditer(text), None]:
        with _TAGGER_LOCK:
            words = word_tokenize(text[position : run.start() if run else None], use_token_normalize=False)
        for word in words:
            tokens = []
            for token in word.split():
                while text[position].isspace():
                    position += 1
                tokens.append((position, position + len(token)))
                position += len(token)
            yield tokens
        if run:
            yield [run.span()]
            position = run.end()
