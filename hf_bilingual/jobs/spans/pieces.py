"""The pieces of the target where a span may start and end, and what each is worth to it.

A piece is a word, a syllable of a Vietnamese word or a part of a hyphenated one. The figures are in units of one sure
link, and were chosen on development sets in nine languages.
"""

import re
from functools import cache, lru_cache
from itertools import groupby
from math import sqrt
from typing import Literal, NamedTuple

from hf_bilingual.jobs.spans.evidence import Evidence, words_in
from hf_bilingual.text import normalize, record_of, word_kind
from hf_bilingual.text.normalization import Span
from hf_bilingual.text.record import word_set

Role = Literal["punctuation", "function", "article", "determiner", "content"]

_UNLINKED = 0.25
_UNLINKED_MINOR = 0.1
_INSIDE_A_WORD = 0.4
_CONTESTED = 0.3
_BY_ORDER = 0.1
_PUNCTUATION_EDGE = 0.6
_FUNCTION_EDGE = 0.6
_PARTICLE_EDGE = 1.0
_DETERMINER = 0.5
_CAPITAL = 0.8
_END_OF_NAME = 0.8

_PIECE = re.compile(r"[^\s/–-]+|\S")
_WHOLE = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_ENDING = re.compile(r"\W?s?")
# They open a noun phrase, where English has an ending or nothing: plurals, classifiers, and makers of nouns.
_DETERMINERS = {"vi": frozenset(["các", "những", "sự", "việc", "cuộc", "cái", "chiếc", "con"])}
# Those of German, Dutch and four Romance languages, also merged with a preposition. A model links them to a noun that
# has none, as in `Europe` and `l'Europa`, so their links do not draw them into a span.
_ARTICLES = word_set(
    "der die das des dem den ein eine einer eines einem einen im am vom zum zur beim het een de van "
    "el la los las un una del al le les l une du d au aux o a os as um uma do da dos das no na nos nas ao aos à às "
    "pelo pela pelos pelas il lo i gli uno di dei degli delle della dello dell ai agli alle alla allo all "
    "dal dai dagli dalle dalla dallo dall nel nei negli nelle nella nello nell sul sui sugli sulle sulla sullo sull"
)
_PARTICLES = {
    "ja": frozenset(["の", "に", "が", "を", "は", "で", "と", "へ", "も", "や"]),
    "zh": frozenset(["的", "了", "在"]),
}


class _Part(NamedTuple):
    """A piece by itself, with its offsets in its word and the case of its first letter."""

    start: int
    end: int
    role: Role
    case: str


class Piece(NamedTuple):
    """`gain` is for taking it into the span, and `opening` and `closing` for making it the first or the last."""

    start: int
    end: int
    inward: float
    gain: float
    opening: float
    closing: float


def pieces_of(evidence: Evidence, span: Span, inward: dict[int, float], words: range) -> list[Piece]:
    """The pieces of these target words, valued for one source span."""
    pair = evidence.alignment
    own = words_in(pair.src, span)
    first, last = (
        _parts(pair.src_text[max(start, span[0]) : min(end, span[1])], pair.src_lang)[which]
        for (_, start, end), which in ((pair.src[own[0]], 0), (pair.src[own[-1]], -1))
    )
    # `của` belongs to the ending of `Ford's`, and no other word does.
    word_end = pair.src[own[-1]].end
    with_ending = (span[0], word_end) if _ENDING.fullmatch(pair.src_text, span[1], word_end) else span
    openings, closings = _edge_costs(first.role, last.role, pair.tgt_lang in _PARTICLES)
    capital = _CAPITAL * (first.case != "lower")
    pieces: list[Piece] = []
    rivals: list[float] = []
    previous = None
    for j in words:
        word, at, _ = pair.tgt[j]
        if not (parts := _parts(word, pair.tgt_lang)):
            continue
        minor = parts[0].role != "content"
        into, (out, side) = inward.get(j, 0.0), evidence.outward(j, span if minor else with_ending)
        gain = sqrt(into) - sqrt(out) - (_UNLINKED_MINOR if minor else _UNLINKED) * (1 - max(into, out))
        if first.role == "content" and (parts[0].role == "article" or word in ("'", "’")):
            gain = min(gain, 0)
        for index, part in enumerate(parts):
            opening, closing = openings[part.role], closings[part.role]
            if part.case == "upper" and previous:
                opening = max(opening, 0)  # `The Hague`
                if previous.case == "lower":
                    opening += capital
                # A name inside a shared word: `Thanh Ảnh`, or after its rival, as in `Mỹ-Trung`.
                elif index and (side < 0 or len(parts) == 2) and (index == 1 or previous.role == "punctuation"):
                    opening += capital * out
            if index and previous and previous.role == part.role:
                opening -= _INSIDE_A_WORD
            if (following := parts[index + 1 : index + 2]) and following[0].role == part.role:
                ends_a_name = last.case == part.case == "upper" and following[0].case == "lower"
                closing += _END_OF_NAME * out * ends_a_name - _INSIDE_A_WORD
            pieces.append(Piece(at + part.start, at + part.end, into, gain / len(parts), opening, closing))
            rivals.append(side * min(into, out) if min(into, out) > _CONTESTED else 0)
            previous = part
    return _shared_by_order(pieces, rivals) if any(rivals) else pieces


@cache
def _edge_costs(first: Role, last: Role, has_particles: bool) -> tuple[dict[Role, float], dict[Role, float]]:
    """What a piece of each role is worth as the first and as the last, given those of the source span."""
    function = _PARTICLE_EDGE if has_particles else _FUNCTION_EDGE
    return {
        "content": 0,
        "determiner": _DETERMINER,
        "function": -function * (first == "content"),
        "article": -function * (first == "content"),
        "punctuation": -_PUNCTUATION_EDGE * (first != "punctuation"),
    }, {
        "content": 0,
        "determiner": 0,
        "article": 0,
        "function": -function * (last == "content" and has_particles),
        "punctuation": -_PUNCTUATION_EDGE * (last != "punctuation"),
    }


def _shared_by_order(pieces: list[Piece], rivals: list[float]) -> list[Piece]:
    """Of a run that is linked both into the span and out of it, the span gets the side that it has in the source."""
    for side, group in groupby(range(len(pieces)), lambda index: (rivals[index] > 0) - (rivals[index] < 0)):
        if side and len(run := list(group)) > 1:
            for index in run:
                lean = (run[0] + run[-1] - 2 * index) / (len(run) - 1)
                pieces[index] = pieces[index]._replace(gain=pieces[index].gain + _BY_ORDER * lean * rivals[index])
    return pieces


@lru_cache(maxsize=1 << 14)
def _parts(word: str, lang: str) -> list[_Part]:
    kind = word_kind(word)
    found = list((_PIECE if kind == "word" else _WHOLE).finditer(word))
    role = _role(word, lang) if len(found) == 1 else "content"
    return [
        _Part(
            *part.span(),
            "punctuation" if word_kind(part[0]) == "punctuation" else role,
            "upper" if part[0][0].isupper() else "lower" if part[0][0].islower() else "",
        )
        for part in found
    ]


def _role(word: str, lang: str) -> Role:
    plain = normalize(word).lower()
    if plain in _DETERMINERS.get(lang, ()):
        return "determiner"
    if lang not in ("en", "vi", *_PARTICLES) and plain.rstrip("'") in _ARTICLES and not word[1:].isupper():
        return "article"
    # Where we have no list, prepositions are known by being short: `con`, `von`. Italian passes as `en`.
    is_short = word.islower() and word.isalpha() and len(plain) <= {"vi": 0, "en": 2}.get(lang, 3)
    return "function" if is_short or plain in _PARTICLES.get(lang, record_of(lang).function_words) else "content"
