"""The default model's words: dictionary forms, frequent ones first. None is there because an evaluation set has it."""

import json
from collections import Counter
from pathlib import Path

import regex
import wordfreq

from hf_bilingual.formats.lines import read_lines
from hf_bilingual.text import normalize
from hf_bilingual.text.vietnamese import is_syllable
from scripts.recipes.similarity.jmdict import Sense, Word
from scripts.recipes.similarity.sources import Link, Sources

FIELDS = {"comp", "math", "med", "law", "bus", "econ", "finc", "engr", "physics", "chem", "biol", "anat", "archit"}
FIELDS |= {"elec", "electr", "stat", "geom", "telec", "pharm", "physiol", "biochem", "print", "trade", "ling"}

_ENGLISH = regex.compile(r"[a-z]+(?:[-' ][a-z]+){0,2}")
_SYLLABLE = regex.compile(r"\w+|[^\w\s]")
_ONE_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}ー々]")
_MOST_SYLLABLES = 4
# A run of syllables that starts or ends with one of these is a piece of a sentence.
_LOOSE = {
    "của",
    "và",
    "là",
    "các",
    "những",
    "một",
    "này",
    "đó",
    "đã",
    "đang",
    "sẽ",
    "được",
    "bị",
    "ở",
    "với",
    "rất",
    "cũng",
}
_CONTENT_TAG = regex.compile(r"n$|v[15ks]|adj-(?:i|na|no)$|adv$")
_NO_WORD = {"prt", "aux", "aux-v", "aux-adj", "cop", "suf", "pref"}
_RAREST, _RAREST_NAME, _RAREST_JAPANESE = 1.5e-7, 2e-6, 3e-7
_SURE_TERM = 0.3  # A pair that was linked only once weighs less.


def is_technical(word: Word) -> bool:
    return any(sense.tags & FIELDS for sense in word.senses[:2])


def english(sources: Sources) -> list[str]:
    wordnet, frequency = sources.wordnet, wordfreq.get_frequency_dict("en")
    glosses = Counter(gloss for word in sources.jmdict for sense in word.senses for gloss in sense.glosses)
    terms = {
        gloss for word in sources.jmdict if word.common or is_technical(word) for gloss in word.senses[0].glosses[:1]
    }
    translated = set(_words_of(sources.wiktionary, "en"))

    def is_wanted(word: str) -> bool:
        count = frequency.get(word, 0)
        if wordnet.lemmas(word) and not word.endswith("er"):  # `building` is a word by itself, and `loaning` is not.
            return word in wordnet.senses and (word in translated or word in terms or glosses[word] > 2)
        if word in wordnet.senses:
            return word in translated or word in terms or count >= (_RAREST_NAME if wordnet.is_name(word) else _RAREST)
        if word in translated or (word in mined and word in glosses):
            return True
        return count >= _RAREST and (word in terms or glosses[word] > 2)

    mined = set(_words_of(_sure_terms(sources), "en"))
    candidates = filter(_ENGLISH.fullmatch, {*wordnet.senses, *glosses, *translated})
    return sorted(
        {*filter(is_wanted, candidates), *sources.listed("en")}, key=lambda word: (-frequency.get(word, 0), word)
    )


def count_vietnamese(raw_text: Path, cut_text: Path, output: Path) -> None:
    """Write how often the segmenter found each word, and how often its syllables stand in small letters."""
    tokens = Counter(token for _, line in read_lines(cut_text) for token in line.split())
    found = {token.replace("_", " "): count for token, count in tokens.most_common() if count >= 2}
    small = Counter[str]()
    for _, line in read_lines(raw_text):
        syllables = _SYLLABLE.findall(normalize(line))
        for size in range(1, _MOST_SYLLABLES + 1):
            runs = map(" ".join, zip(*(syllables[start:] for start in range(size)), strict=False))
            small.update(filter(found.__contains__, runs))
    output.write_text(json.dumps({word: (count, small[word]) for word, count in found.items()}), "utf-8")


def vietnamese(sources: Sources, counts: dict[str, tuple[int, int]], others: set[str]) -> list[str]:
    """A mined phrase is a term only if it translates one of the `others`, the words of the other languages."""

    def is_word(word: str) -> bool:
        """Not a name, nor a piece of longer words, nor what the segmenter joins only now and then."""
        count, small = counts[word]
        if " " not in word:
            return count >= 20 and small >= count / 2 and count >= small / 10 and not word.isascii()
        return small >= max(2, count / 3) and count >= small / 3 and count >= (3 if word.count(" ") == 1 else 5)

    def is_whole(word: str) -> bool:
        syllables = word.split()
        return not reads_as_english(word) and _LOOSE.isdisjoint((syllables[0], syllables[-1]))

    mined = (word for (_, src), (_, word), _ in _sure_terms(sources) if src in others and " " in word)
    words = [*filter(is_word, counts), *mined]
    words = [*filter(is_whole, words), *_words_of(sources.wiktionary, "vi")]
    words = [word for word in words if 0 < len(word.split()) <= _MOST_SYLLABLES and all(map(is_syllable, word.split()))]
    return sorted({*words, *sources.listed("vi")}, key=lambda word: (-counts.get(word, (0, 0))[0], word))


def reads_as_english(word: str) -> bool:
    """`buy` and `it go` are spelled like Vietnamese; `run` and `can` are Vietnamese as well."""
    if not word.isascii():
        return False
    commonness = [wordfreq.zipf_frequency(part, "en") for part in word.split()]
    return min(commonness) >= 3.7 and (len(commonness) == 1 or max(commonness) >= 5.5)


def japanese(sources: Sources, english_words: set[str]) -> list[str]:
    """Rarer words get no vector of their own, but that of their English glosses."""
    listed = {*sources.listed("ja"), *_words_of(sources.wiktionary + _sure_terms(sources), "ja")}

    def is_wanted(word: Word) -> bool:
        if all(map(_is_grammar, word.senses)) or _ONE_KANA.fullmatch(word.headword):
            return False
        is_term = is_technical(word) and not english_words.isdisjoint(word.senses[0].glosses[:1])
        return word.common or word.frequency >= _RAREST_JAPANESE or is_term or word.headword in listed

    spelled = {spelling for word in sources.jmdict for spelling in word.spellings}
    words = [word.headword for word in sources.jmdict if is_wanted(word)]
    return list(
        dict.fromkeys(
            words + [word for word in sources.listed("ja") if word not in spelled and not word.endswith("する")]
        )
    )


def _is_grammar(sense: Sense) -> bool:
    return bool(sense.tags & _NO_WORD) and not any(map(_CONTENT_TAG.match, sense.tags))


def _sure_terms(sources: Sources) -> list[Link]:
    return [link for link in sources.mined if link[1][0] == "vi" and link[2] >= _SURE_TERM]


def _words_of(links: list[Link], lang: str) -> list[str]:
    return [word for *pair, _ in links for code, word in pair if code == lang and pair[0][1] != pair[1][1]]
