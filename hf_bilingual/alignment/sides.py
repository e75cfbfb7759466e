"""What a caller may pass as a sentence pair, and how it becomes words."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

from hf_bilingual.alignment.result import Alignment
from hf_bilingual.errors import InputError, PairError
from hf_bilingual.text import Word, segment, words_as_given
from hf_bilingual.text.identification import choose_language, costs_without_names, could_be, language_costs
from hf_bilingual.text.language import UNDETERMINED, language_code

Side = str | Sequence[str] | Sequence[Word]
MAX_WORDS = 20_000
MAX_CHARACTERS = 200_000

_WORD_TYPES = (str, Word)


class GivenPair(NamedTuple):
    """A pair as plain values, with its place among the caller's and the languages that its own keys state."""

    position: int
    src: str | list[str]
    tgt: str | list[str]
    likely: tuple[str | None, str | None]

    def characters(self) -> int:
        return sum(len(side if isinstance(side, str) else " ".join(side)) for side in (self.src, self.tgt))


def given_pair(pair: Any, index: int) -> GivenPair:
    likely = None, None
    if isinstance(pair, Mapping) and {"src", "tgt"} <= pair.keys():
        likely = pair.get("src_lang"), pair.get("tgt_lang")
        pair = pair["src"], pair["tgt"]
    if not is_list(pair) or len(pair := list(pair)) != 2:
        raise PairError(index, "a pair is two sentences, or a mapping with the keys src and tgt")
    return GivenPair(index, _plain_side(pair[0], "source", index), _plain_side(pair[1], "target", index), likely)


def unaligned_pair(
    pair: GivenPair, langs: Sequence[str | None], syllables: bool, known: Sequence[str] | None = None
) -> Alignment:
    """The pair's words and languages, with no links yet. With `known`, any other language is refused.

    A language in `langs` is obeyed. One in the pair's own keys holds unless the text is plainly in another.
    """
    try:
        src_text, src, src_lang = _read_side(pair.src, pair.tgt, "source", langs[0], pair.likely[0], syllables, known)
        tgt_text, tgt, tgt_lang = _read_side(pair.tgt, pair.src, "target", langs[1], pair.likely[1], syllables, known)
    except InputError as error:
        raise PairError(pair.position, error.message, error.option) from None
    return Alignment(src_text, tgt_text, src, tgt, [], [], src_lang, tgt_lang)


def _plain_side(side: Any, name: str, index: int) -> str | list[str]:
    if isinstance(side, str):
        return side
    side = list(side) if is_list(side) else side
    if isinstance(side, list) and all(issubclass(kind, _WORD_TYPES) for kind in set(map(type, side))):
        return list(map(str, side))
    raise PairError(index, f"the {name} must be a string or a list of strings, not {side!r:.60}")


def _read_side(
    side: str | list[str],
    other: str | list[str],
    name: str,
    lang: str | None,
    likely: str | None,
    syllables: bool,
    known: Sequence[str] | None,
) -> tuple[str, list[Word], str]:
    text, words = (side, None) if isinstance(side, str) else (" ".join(side), words_as_given(side))
    check_size(name, len(text), MAX_CHARACTERS, "characters")
    costs = language_costs(text) if known or not lang else {}
    codes = list(map(language_code, known or ()))
    if known and not any(could_be(costs, code) for code in codes):
        costs = costs_without_names(text, other if isinstance(other, str) else " ".join(other))
    given = lang or likely
    lang = lang or choose_language(costs, likely)
    if known:
        possible = [code for code in codes if could_be(costs, code)]
        if not possible or (given and lang == language_code(given) and lang not in (UNDETERMINED, *codes)):
            raise foreign_error(name, known)
        if costs and lang not in codes:
            lang = min(possible, key=lambda code: costs.get(code, 0))
    if words is None:
        words = segment(text, lang, syllables=syllables)
    check_size(name, len(words), MAX_WORDS, "words")
    return text, words, lang


def foreign_error(name: str, known: Sequence[str]) -> InputError:
    return InputError(f"the {name} is in none of this model's languages ({', '.join(known)}): use the model accurate")


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)


def check_size(name: str, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"the {name} has {size:,} {unit}, over the limit of {limit:,}; split it into shorter parts")
