"""Most guidelines tie a function word that has no partner to its head's. Our European sets leave that link out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from hf_bilingual.formats.links import LinkRow
from hf_bilingual.text.record import word_set

_BEFORE_NOUNS = word_set("the a an of by with")
_BEFORE_VERBS = word_set("to is are was were be been has have had will shall would do does did")
_OTHERS = word_set(
    "and or but in on at for from as that which who when if than not it its this these their his her our "
    "they we he she you i can could may might must should also said says into between over under about"
)
_LONGEST_NOUN_PHRASE, _LARGEST_GROUP, _NEAR = 2, 3, 2


def with_english_function_words(row: LinkRow) -> LinkRow:
    """For sure links from English whose possible links were lost. Where the head is unclear, the link is left open."""
    words, partners = [word.lower() for word in row["src"]], _partners(row["sure"])
    heads = {i: _head(words, i) for i in range(len(words)) if i not in partners}
    tied = [(i, j) for i, head in heads.items() if head is not None for j in partners.get(head, ())]
    mirrored = [link[::-1] for link in row["sure"]]
    of_source = _near_unlinked(row["sure"], set(heads) - {i for i, _ in tied})
    of_target = _near_unlinked(mirrored, set(range(len(row["tgt"]))) - set(_partners(mirrored)))
    return row | {"sure": [*row["sure"], *tied], "possible": [*of_source, *(link[::-1] for link in of_target)]}


def with_small_groups(row: LinkRow) -> LinkRow:
    """For a set whose every group is of possible links: one word against a few, as `enfants` has `les`, is sure."""
    of_source, of_target = _partners(row["possible"]), _partners([link[::-1] for link in row["possible"]])
    sizes = {(i, j): sorted((len(of_source[i]), len(of_target[j]))) for i, j in row["possible"]}
    small = [link for link, (fewer, more) in sizes.items() if fewer == 1 and more <= _LARGEST_GROUP]
    return row | {"sure": [*row["sure"], *small]}


def _head(words: Sequence[str], place: int) -> int | None:
    start = place + 1
    while start < len(words) and words[start] in _BEFORE_NOUNS | _BEFORE_VERBS:
        start += 1
    content = list(takewhile(_is_content, words[start:]))
    if content and words[place] in _BEFORE_NOUNS and len(content) <= _LONGEST_NOUN_PHRASE:
        return None if content[-1].endswith(("ed", "ly")) else start + len(content) - 1
    if content and words[place] in _BEFORE_VERBS and _BEFORE_NOUNS.isdisjoint(words[place:start]):
        return None if content[0].endswith("ly") else start
    return None


def _is_content(word: str) -> bool:
    return word[0].isalnum() and word not in _BEFORE_NOUNS | _BEFORE_VERBS | _OTHERS


def _partners(links: Sequence[Sequence[int]]) -> dict[int, list[int]]:
    partners = defaultdict(list)
    for i, j in links:
        partners[i].append(j)
    return dict(partners)


def _near_unlinked(links: Sequence[Sequence[int]], unlinked: set[int]) -> Iterator[tuple[int, int]]:
    return ((near, j) for i, j in links for near in range(i - _NEAR - 2, i + _NEAR + 1) if near in unlinked)
