import numpy as np
import pytest

from hf_bilingual import WordSimilarity
from hf_bilingual.similarity.table import WordTable


@pytest.fixture
def small():
    """Cosines that can be worked out by eye."""
    english = ["dog", "cat", "peace", "can"], np.array([[2, 0, 0], [3, 4, 0], [0, 0, 1], [-1, 0, 0]], np.float32)
    vietnamese = ["chó", "mèo", "hòa bình", "can"], np.array([[1, 0, 0], [0, 1, 0], [0, 3, 4], [0, -1, 0]], np.float32)
    return WordSimilarity(WordTable.from_vectors({"en": english, "vi": vietnamese}), card="# A card\n")
