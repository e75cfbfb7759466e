"""One spelling for text that people write in several ways."""

import re
import unicodedata
from collections.abc import Sequence

import regex

Span = tuple[int, int]

_LOOK_ALIKES = str.maketrans("Ðð‘’‚‛ʼ“”„‟‐‒–—―−〜", "Đđ'''''\"\"\"\"------~")
# Text copied from a PDF has radicals for some kanji, and NFKC knows only part of them.
_LOOK_ALIKES |= str.maketrans("⺠⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲", "民西長青食骨鬼麦黄斉歯竜亀")
# NFKC would keep the selectors of a glyph's variant, and put a space before an accent that was typed by itself.
_BEFORE_NFKC = {"´": "'", "゛": "\u3099", "゜": "\u309a"}
_NOT_FOR_NFKC = re.compile("[´\ufe00-\ufe0f\U000e0100-\U000e01ef]|[゛゜](?<=[ぁ-ゖァ-ヺ].)")
# The joiner stays inside an emoji, which it holds together.
_INVISIBLE = regex.compile(r"(?!(?<=[\p{So}\p{Sk}\ufe0f])\u200d\p{So})\p{Cf}")
_CONTROL = regex.compile(r"[\p{Cc}\p{Cs}]")
_GRAPHEME = regex.compile(r"\X(?:\p{Cf}?[\p{M}゛゜])*+")
# A segmenter may cut before one of these, and the origins then join the parts again.
_PART_OF_GRAPHEME = regex.compile(r"[\p{M}\u200d\p{Emoji_Modifier}\p{Regional_Indicator}]")
_TONE_ON_FIRST_VOWEL = {
    unicodedata.normalize("NFC", vowels + tone): unicodedata.normalize("NFC", vowels[0] + tone + vowels[1])
    for vowels in ("oa", "Oa", "OA", "oe", "Oe", "OE", "uy", "Uy", "UY")
    for tone in "\u0300\u0301\u0303\u0309\u0323"
}
_TONE_ON_SECOND_VOWEL = re.compile(rf"(?<![qQ])(?:{'|'.join(_TONE_ON_FIRST_VOWEL)})(?![^\W_])")
_SYLLABLE_JOINER = re.compile(r"(?<=[^\s_])_(?=[^\s_])")


def normalize(text: str) -> str:
    """The form that models see: NFKC, plain quotes, no invisible characters, `hòa` for `hoà`, a space for `_`."""
    if text.isascii() and text.isalnum():
        return text
    return " ".join(_SYLLABLE_JOINER.sub(" ", _place_tones(_fold(text))).split())


def fold_with_origins(text: str) -> tuple[str, Sequence[Span] | None]:
    """Text to segment, and the span of `text` behind each of its characters (None if they are one to one)."""
    folded = _fold(text)
    if folded == text and not _PART_OF_GRAPHEME.search(text):
        return _place_tones(text), None
    pieces = [(_fold(match.group()), match.span()) for match in _GRAPHEME.finditer(text)]
    return _place_tones("".join(piece for piece, _ in pieces)), [span for piece, span in pieces for _ in piece]


def _fold(text: str) -> str:
    if not text.isprintable():
        text = _CONTROL.sub(" ", _INVISIBLE.sub("", text))
    text = _NOT_FOR_NFKC.sub(lambda match: _BEFORE_NFKC.get(match.group(), ""), text)
    return unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)


def _place_tones(text: str) -> str:
    return _TONE_ON_SECOND_VOWEL.sub(lambda match: _TONE_ON_FIRST_VOWEL[match.group()], text)
