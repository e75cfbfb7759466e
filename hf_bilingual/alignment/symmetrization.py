"""One set of links from those of two directions (Koehn et al., 2003), by the methods and names of `atools`."""

from collections.abc import Iterable, Sequence
from heapq import heappop, heappush

from hf_bilingual.alignment.result import Link
from hf_bilingual.errors import InputError

DIRECTIONS = ("forward", "reverse")
METHODS = ("intersect", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and")
DECODINGS = (*DIRECTIONS, *METHODS, "average")
"""Every way to read a model with two directions. `average` needs probabilities, and so is the model's own work."""

_NEIGHBOURS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def symmetrize(
    forward: Iterable[Sequence[int]], reverse: Iterable[Sequence[int]], method: str = "grow-diag-final-and"
) -> list[Link]:
    """The sorted links that `method` keeps. Both inputs are (source word, target word) pairs.

    `grow-diag` starts from the intersection, and adds links of the union that touch a kept link and have a word
    still unlinked. `-final` then adds the rest that have such a word, and `-final-and` those that have two.
    """
    if method not in METHODS:
        raise InputError(f"{method!r} is not a symmetrisation; choose from {', '.join(METHODS)}.")
    first, second = ({(i, j) for i, j in links} for links in (forward, reverse))
    if method == "intersect":
        return sorted(first & second)
    if method == "union":
        return sorted(first | second)

    kept = first & second
    linked_src, linked_tgt = {i for i, _ in kept}, {j for _, j in kept}

    def keep(link: Link, unlinked_words: int) -> bool:
        if (link[0] not in linked_src) + (link[1] not in linked_tgt) < unlinked_words:
            return False
        kept.add(link)
        linked_src.add(link[0])
        linked_tgt.add(link[1])
        return True

    # atools sweeps all links in reading order until none is added. Only a new link's neighbours need another look.
    candidates = first ^ second
    queue = [(0, link) for link in sorted(candidates)]
    while queue:
        sweep, link = heappop(queue)
        near = [(link[0] + down, link[1] + right) for down, right in _NEIGHBOURS]
        if not kept.isdisjoint(near) and keep(link, unlinked_words=1):
            for neighbour in candidates.intersection(near):
                heappush(queue, (sweep + (neighbour < link), neighbour))
    if method != "grow-diag":
        for link in [*sorted(first - kept), *sorted(second - kept)]:
            keep(link, unlinked_words=2 if method.endswith("-and") else 1)
    return sorted(kept)
