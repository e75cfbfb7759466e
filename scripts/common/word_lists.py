"""Lists of words with their right translations, to measure `most_similar` on."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from hf_bilingual.data import bundled_file
from hf_bilingual.similarity.keys import in_hiragana
from hf_bilingual.text.japanese import morphemes
from scripts.recipes.similarity.lexicon import is_left_out
from scripts.recipes.similarity.sources import read_keys

Answers = dict[str, set[str]]

_TYPED_WORDS = 300
_SENTENCES = 5000


def left_out_entries(data: Path) -> Answers:
    """Wiktionary's English words that are in none of `default`'s dictionaries, and no seeds of the maps."""
    seeds = {row[0] for row in read_keys(bundled_file("seed-dictionary"))}
    pairs = read_keys(data / "lexicons/wiktionary-en-vi.tsv.gz")
    return _grouped(
        (english, vietnamese) for english, vietnamese in pairs if is_left_out(english) and english not in seeds
    )


def terms(data: Path, lang: str) -> list[tuple[str, set[str]]]:
    """LibreOffice's labels. Settings are chosen on those at even places."""
    return [(row[lang == "ja"], {row[2]}) for row in read_keys(data / "terms/libreoffice-dev.tsv")]


def typed_in_kana() -> Answers:
    """Words of the seed dictionary in the hiragana of UniDic's reading. Each answer is that word's own."""
    spelled = {
        kana: answers
        for word, answers in _common_japanese().items()
        if (kana := in_hiragana("".join(unit.reading for unit in morphemes(word)))) and kana != in_hiragana(word)
    }
    return _sample(spelled)


def inflected(data: Path) -> Answers:
    """The same dictionary's verbs and adjectives with the endings that they have in Tatoeba's sentences."""
    common, found = _common_japanese(), {}
    rows = read_keys(data / "parallel/tatoeba-en-ja.tsv.gz")
    for _, sentence in rows[:: len(rows) // _SENTENCES]:
        units = morphemes(sentence)
        for start, unit in enumerate(units):
            if unit.conjugation and unit.base in common:
                end = start + 1
                while end < len(units) and (units[end].pos[0] == "助動詞" or units[end].lemma == "て"):
                    end += 1
                if end > start + 1:
                    found[sentence[unit.start : units[end - 1].end]] = common[unit.base]
    return _sample(found)


def _common_japanese() -> Answers:
    return _grouped((row[2], row[1]) for row in read_keys(bundled_file("seed-dictionary")))


def _grouped(pairs: Iterable[tuple[str, str]]) -> Answers:
    answers = defaultdict(set)
    for word, answer in pairs:
        answers[word].add(answer)
    return dict(answers)


def _sample(answers: Answers) -> Answers:
    return {word: answers[word] for word in sorted(answers, key=lambda word: zlib.crc32(word.encode()))[:_TYPED_WORDS]}
