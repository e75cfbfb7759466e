"""The words that get no vector of their own, and the rows that stand for them."""

import re
from collections import defaultdict

import wordfreq

from hf_bilingual.similarity.forms import Senses
from hf_bilingual.similarity.keys import form_key
from hf_bilingual.similarity.lookup import Lookup
from hf_bilingual.text.japanese import morphemes
from scripts.recipes.similarity.jmdict import Word
from scripts.recipes.similarity.sources import Entry, Sources

_MOST_HOMOPHONES, _RARE_HOMOPHONE = 4, 1 / 40
_MOST_GLOSSES = 3
_LONGEST_RARE_WORD = 10
_FINAL_I = re.compile(r"\b(?:[hklmst]|qu)[iíìỉĩịyýỳỷỹỵ]\b")
_I_AND_Y = "iíìỉĩị", "yýỳỷỹỵ"


def spellings(sources: Sources, row_of: dict[Entry, int]) -> dict[Entry, Senses]:
    """Inflected English, `vật lí` for `vật lý`, and Japanese in kana or in other kanji."""
    forms: dict[Entry, Senses] = {}
    for form in filter(str.isalpha, wordfreq.iter_wordlist("en")):
        if rows := [[row_of["en", lemma]] for lemma in sources.wordnet.lemmas(form) if ("en", lemma) in row_of]:
            forms["en", form] = rows
    for (lang, key), row in row_of.items():
        for letters in (_I_AND_Y, _I_AND_Y[::-1]) if lang == "vi" else ():
            forms.setdefault((lang, _respelt(key, *letters)), [[row]])
    homophones = defaultdict(list)
    for word in with_rows(sources.jmdict, row_of):
        for spelling in {form_key(form) for form in word.spellings}:
            homophones[spelling].append(word)
    for spelling, words in homophones.items():
        usual = _without_rare([word for word in words if word.is_commonly(spelling)])
        if usual or not is_inflected(spelling):
            own = dict.fromkeys(row_of["ja", word.headword] for word in usual or words[:1])
            forms["ja", spelling] = [[row] for row in own][:_MOST_HOMOPHONES]
    # A row is found first, except by its spelling in the other kana.
    return {entry: senses for entry, senses in forms.items() if entry not in row_of or _has_hiragana(entry[1])}


def definitions(jmdict: list[Word], lookup: Lookup) -> dict[Entry, Senses]:
    """A rare Japanese word is the sum of the English words that gloss its first sense."""
    forms: dict[Entry, Senses] = {}
    for word in jmdict:
        found = [lookup.find(gloss, "en") for gloss in word.senses[0].glosses]
        whole = [senses[0][0] for how, senses in found if how in ("table", "form")][:_MOST_GLOSSES]
        rows = whole or next((list(senses[0]) for _, senses in found if senses), [])
        if not rows or "proverb" in word.senses[0].tags:
            continue
        kana = {word.forms[0].reading} if "uk" in word.senses[0].tags else set()
        for spelling in {form.written for form in word.forms if not form.odd} | kana:
            if len(spelling) <= _LONGEST_RARE_WORD and not lookup.whole(spelling, "ja") and not is_inflected(spelling):
                forms.setdefault(("ja", form_key(spelling)), [list(dict.fromkeys(rows))])
    return forms


def with_rows(jmdict: list[Word], row_of: dict[Entry, int]) -> list[Word]:
    """The words that their headword's row stands for: the first of that spelling, and its common homographs."""
    first = {word.headword: word for word in reversed(jmdict)}
    return [
        word for word in jmdict if ("ja", word.headword) in row_of and (word.common or first[word.headword] is word)
    ]


def is_inflected(spelling: str) -> bool:
    """Whether it is first of all a form of a verb or an adjective, such as 待った, which also names a false start."""
    if not _has_hiragana(spelling[-1:]):
        return False
    first, *endings = morphemes(spelling)
    is_verb = first.pos[0] in ("動詞", "形容詞")
    return is_verb and bool(endings) and all(unit.pos[0] in ("助詞", "助動詞") for unit in endings)


def _without_rare(homophones: list[Word]) -> list[Word]:
    """せんせい is hardly ever 宣誓, an oath. A compound has no count, and stays."""
    return [word for word in homophones if not 0 < word.frequency < _RARE_HOMOPHONE * homophones[0].frequency]


def _has_hiragana(text: str) -> bool:
    return bool(re.search("[ぁ-ゖ]", text))


def _respelt(word: str, old: str, new: str) -> str:
    return _FINAL_I.sub(lambda syllable: syllable[0].translate(str.maketrans(old, new)), word)
