"""Vietnamese: words of one or more syllables, by underthesea's tagger."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.metadata import distribution
from threading import Lock
from typing import Any

import regex

from hf_bilingual.text.normalization import Span

_SYLLABLE = re.compile(
    "(?:ngh?|[cgknpt]h|tr|qu|gi|[bcdđghklmnprstvx])?"
    "(?:[ou]?[aăâeêy]|u?[iy]ê|u[ôơ]|ươ|u?[iy]a|[uư]a|[ioôơuư])"
    "(?:[cn]h|(?<!i)ng|[cmnptiyou])?"
)
_PLAIN_SYLLABLE = re.compile(_SYLLABLE.pattern.translate(str.maketrans("đăâêôơư", "daaeoou")))
_TONES = dict.fromkeys(map(ord, "\u0300\u0301\u0303\u0309\u0323"))
_TOKEN = regex.compile(
    r"""
    (?:https?://|ftp://|www\.)[^\s<>"()\[\]]*[\w/=]   # an address
    | [\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)+
    | [a-z0-9-]{1,64}+(?:\.[a-z0-9-]{1,64}+){0,4}\.(?:com|org|net|gov|edu|vn|jp)\b
    | \p{Lu}{1,3}(?:\.\p{Lu}{1,4}\b)+(?:\.(?!\s*$))?  # TP.HCM, U.S.
    | (?:\p{Lu}|TP|Tp|TT|TS|GS|ThS|Mr|Mrs|Ms|Dr|St|v\.v)\.(?!\.|\s*$)
    | \d++(?:[.,:/-]\d++)*+(?:\p{Lu}++\d*+\b)?        # 3,5 or 2/9/1945 or 4K; a unit in lower case is a word
    | [\p{L}\p{N}_][\p{L}\p{M}\p{N}_]*+(?:[-'&][\p{L}\p{N}][\p{L}\p{M}\p{N}_]*+)*+
    | \.{2,} | -{2,} | °[CF]\b
    | (?=\S)\X
    """,
    regex.VERBOSE,
)
_UNJOINED = re.compile("[^_]+")
_MODEL = "underthesea/pipeline/word_tokenize/models/ws_crf_vlsp2013_20230727"
_TAGGER_LOCK = Lock()
_TOKENS_AT_ONCE = 10_000  # Their features take 8 kB each.


@lru_cache(maxsize=1 << 16)
def is_syllable(word: str, accents: bool = True) -> bool:
    """Whether Vietnamese spelling allows this syllable, or would if its `accents` had been typed."""
    toneless = unicodedata.normalize("NFD", word.lower()).translate(_TONES)
    return (_SYLLABLE if accents else _PLAIN_SYLLABLE).fullmatch(unicodedata.normalize("NFC", toneless)) is not None


def word_spans(text: str) -> Iterator[Span]:
    tokens = list(_TOKEN.finditer(text))
    spans: list[Span] = []
    for place, (token, tag) in enumerate(zip(tokens, _tags([token.group() for token in tokens]), strict=True)):
        continues = place and tag == "I-W" and _can_join(tokens[place - 1].group()) and _can_join(token.group())
        spans.append((spans.pop()[0] if continues else token.start(), token.end()))
    return iter(spans)


def syllable_spans(text: str) -> Iterator[Span]:
    for token in _TOKEN.finditer(text):
        pieces = list(_UNJOINED.finditer(text, *token.span()))
        if len(pieces) > 1 and all(is_syllable(piece.group()) for piece in pieces):
            yield from (piece.span() for piece in pieces)
        else:
            yield token.span()


def _can_join(token: str) -> bool:
    """The tagger can glue punctuation to a word; and a word that its writer joined with `_` is complete."""
    return token.isalnum() or ("_" not in token and any(map(str.isalnum, token)))


def _tags(tokens: list[str]) -> list[str]:
    with _TAGGER_LOCK:
        featurizer, tagger = _tagger()
        pieces = (tokens[start : start + _TOKENS_AT_ONCE] for start in range(0, len(tokens), _TOKENS_AT_ONCE))
        return [tag for piece in pieces for tag in tagger.tag(featurizer.process([[[token] for token in piece]])[0])]


@cache
def _tagger() -> tuple[Any, Any]:
    """underthesea's model on its own engine. Importing the package would load torch, and its patterns can hang."""
    import joblib
    from underthesea_core import CRFFeaturizer, CRFTagger

    features, dictionary, weights = (
        str(distribution("underthesea").locate_file(f"{_MODEL}/{name}.bin"))
        for name in ("features", "dictionary", "models")
    )
    tagger = CRFTagger()
    tagger.load(weights)
    return CRFFeaturizer(joblib.load(features), joblib.load(dictionary)), tagger
