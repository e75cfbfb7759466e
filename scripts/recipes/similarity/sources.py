"""The dictionaries and lists that the default model is made of."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hf_bilingual.data import bundled_file
from hf_bilingual.formats.lines import read_lines
from hf_bilingual.similarity.keys import word_key
from scripts.recipes.similarity.jmdict import Word
from scripts.recipes.similarity.wordnet import WordNet

Entry = tuple[str, str]
"""A language and a key."""
Link = tuple[Entry, Entry, float]
Meanings = list[list[Entry]]
"""The words of one meaning, and those of its opposite if it has one."""

LANGS = ("en", "vi", "ja")


@dataclass
class Sources:
    wordnet: WordNet
    jmdict: list[Word]
    wiktionary: list[Link]
    mined: list[Link]
    """Terms that the aligner found in parallel text."""
    written: list[Meanings]
    """The seed dictionary and the thesaurus, which a model wrote."""

    def listed(self, lang: str) -> list[str]:
        """The words of the model-written lists."""
        return [word for line in self.written for meaning in line for code, word in meaning if code == lang]


def read_keys(file: Path) -> list[list[str]]:
    return [list(map(word_key, line.split("\t"))) for number, line in read_lines(file) if number > 1]


def wiktionary(data: Path) -> list[Link]:
    """The Japanese-Vietnamese pairs count for less, as they were joined through English."""
    return [
        ((lang, row[0]), ("vi", row[1]), weight)
        for lang, name, weight in (("en", "wiktionary-en-vi", 1.0), ("ja", "ja-vi-wiktionary", 0.7))
        for row in read_keys(data / f"lexicons/{name}.tsv.gz")
    ]


def seed_dictionary() -> list[Meanings]:
    return [[list(zip(LANGS, row, strict=False))] for row in read_keys(bundled_file("seed-dictionary"))]


def thesaurus(pattern: str = "thesaurus-*.txt") -> Iterator[Meanings]:
    for file in sorted(Path(__file__).parent.glob(pattern)):
        for _, line in read_lines(file):
            if not line.startswith("#"):
                yield [_meaning(text) for text in line.split("|")]


def _meaning(text: str) -> list[Entry]:
    lists = zip(LANGS, text.split(":"), strict=False)
    return [(lang, key) for lang, words in lists for key in map(word_key, words.split(",")) if key]
