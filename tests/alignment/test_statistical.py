from random import Random

import pytest

from hf_bilingual import InputError
from hf_bilingual.alignment.statistical import MAX_WORDS, STATISTICAL_MODELS, align_statistically

# Words that the libraries would reserve or split.
SOURCE = ["NULL", "<UNK>", "thư viện", *"defghijklmnop"]


def rotated_pairs(count):
    """The translation of a sentence has its last word first."""
    random = Random(0)
    sentences = [random.sample(SOURCE, random.randint(3, 5)) for _ in range(count)]
    return [(words, [f"{word} ơi" for word in words[-1:] + words[:-1]]) for words in sentences]


@pytest.mark.parametrize("model", STATISTICAL_MODELS)
def test_learns_from_the_extra_pairs_and_gives_both_directions_as_source_target(model):
    pairs = [(["null", "thư_viện", "d"], ["d ơi", "NULL ơi", "thư viện ơi"]), ([], ["d ơi"])]
    links = align_statistically(pairs, model, rotated_pairs(300))
    assert links == {"forward": [[(0, 1), (1, 2), (2, 0)], []], "reverse": [[(0, 1), (1, 2), (2, 0)], []]}


@pytest.mark.parametrize("model", STATISTICAL_MODELS)
def test_a_pair_that_the_library_would_skip_is_refused(model):
    with pytest.raises(InputError, match=f"index 1.*{MAX_WORDS[model]:,}"):
        align_statistically([(["a"], ["b"]), (["a"] * (MAX_WORDS[model] + 1), ["b"])], model)
