"""JMdict, read from its EDICT file: each word once, with its senses and its other spellings."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import regex
import wordfreq

from hf_bilingual.similarity.keys import form_key, in_hiragana, word_key
from hf_bilingual.text.japanese import morphemes

_LINE = re.compile(r"(\S+) (?:\[(\S+)\] )?/(.+?)/(\(P\)/)?")
_JAPANESE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー々・]+")
_ODD_SPELLING = re.compile(r"\((?:(?:[io][Kk]|io|ateji|gikun),?)+\) ")
_TAGS = re.compile(r"(?:\([\w,:-]+\) )+")
_REMARK = re.compile(r" ?\((?:[^()]|\([^()]*\))*\)")
_ARTICLE = re.compile(r"^(?:to be|to|an?|the) ")
_OUT_OF_USE = {"arch", "obs", "obsc"}
_FUNCTION_WORD_FREQUENCY = 2e-4


class Sense(NamedTuple):
    tags: frozenset[str]
    glosses: tuple[str, ...]


class Form(NamedTuple):
    written: str
    reading: str
    common: bool
    odd: bool


@dataclass
class Word:
    senses: list[Sense]
    forms: list[Form]
    headword: str = ""
    frequency: float = 0

    @property
    def common(self) -> bool:
        return any(form.common for form in self.forms)

    @property
    def spellings(self) -> set[str]:
        return {spelling for form in self.forms for spelling in (form.written, form.reading)}

    def is_commonly(self, key: str) -> bool:
        """Whether this is the `form_key` of one of the word's common spellings or readings."""
        return any(form.common and key in (form_key(form.written), form_key(form.reading)) for form in self.forms)


def read_jmdict(file: Path) -> list[Word]:
    """The words in use today, the common and frequent ones first. Homographs share a headword."""
    forms_of = defaultdict(list)
    for line in file.read_text("euc_jp", errors="replace").splitlines():
        if (match := _LINE.fullmatch(line)) and _JAPANESE.fullmatch(match[1]):
            written, reading, meaning = word_key(match[1]), word_key(match[2] or match[1]), match[3]
            form = Form(written, reading, bool(match[4]), bool(_ODD_SPELLING.match(meaning)))
            forms_of[_ODD_SPELLING.sub("", meaning), re.sub("[ー・]", "", in_hiragana(reading))].append(form)
    words = [Word(senses, forms) for (meaning, _), forms in forms_of.items() if (senses := _senses(meaning))]
    _name(words)
    return sorted(words, key=lambda word: (not word.common, -word.frequency, word.headword))


def capitalised_glosses(file: Path) -> dict[str, str]:
    """The one-word glosses that never stand in small letters, as `API` for `api`."""
    glosses = _REMARK.sub("", file.read_text("euc_jp", errors="replace")).split("/")
    words = {word for word in map(str.strip, glosses) if word.isascii() and word.isalpha()}
    return {word.lower(): word for word in sorted(words) if word.lower() not in words}


def _senses(meaning: str) -> list[Sense]:
    senses: list[tuple[set[str], list[str]]] = []
    for gloss in meaning.split("/"):
        tags = _TAGS.match(gloss)
        if not senses or (tags and re.search(r"\(\d+\)", tags[0])):
            senses.append((set(re.findall(r"[\w-]+", tags[0] if tags else "")), []))
        senses[-1][1].append(_ARTICLE.sub("", _REMARK.sub("", gloss).strip().lower()))
    return [Sense(frozenset(tags), tuple(filter(None, glosses))) for tags, glosses in senses if not tags & _OUT_OF_USE]


def _name(words: list[Word]) -> None:
    """Give each word its usual spelling, and that spelling's frequency."""
    frequencies = wordfreq.get_frequency_dict("ja")
    uses = Counter(written for word in words for written in {form.written for form in word.forms})
    in_kanji = {
        form.reading for word in words for form in word.forms if form.common and "uk" not in word.senses[0].tags
    }

    def frequency(form: Form) -> float:
        """Most of the count of 本 is for ほん, and little for もと."""
        count = frequencies.get(form.written, 0)
        if count and uses[form.written] > 1 and form.written != form.reading:
            reading = "".join(part.reading or "" for part in morphemes(form.written))
            return count if in_hiragana(reading) == in_hiragana(form.reading) else count / 30
        return count

    for word in words:
        form = max(word.forms, key=lambda form: (form.common, not form.odd, frequency(form)))
        word.headword, word.frequency = form.written, frequency(form)
        if "uk" in word.senses[0].tags:
            count = frequencies.get(form.reading, 0)
            if count and not (form.common and morphemes(form.reading)[0].base == form.reading):
                count /= 30  # Few of the uses of あり are for the ant.
            # かえる is no headword for the frog, as it would hide 帰る and 変える.
            if form.reading not in in_kanji or count > _FUNCTION_WORD_FREQUENCY:
                word.headword, word.frequency = form.reading, max(word.frequency, count)
