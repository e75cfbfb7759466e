"""Word alignment and cross-lingual word similarity for Vietnamese, Japanese and English."""

from typing import TYPE_CHECKING

from hf_bilingual._lazy import lazy_names

if TYPE_CHECKING:
    from hf_bilingual.alignment.aligner import Aligner
    from hf_bilingual.alignment.drawing import to_html, to_svg
    from hf_bilingual.alignment.lexicon import extract_lexicon
    from hf_bilingual.alignment.pairs import PairRow, read_pairs
    from hf_bilingual.alignment.projection import project_spans
    from hf_bilingual.alignment.result import Alignment
    from hf_bilingual.alignment.sides import PairError
    from hf_bilingual.errors import BilingualError, InputError, ModelError
    from hf_bilingual.files.delimited import table_line
    from hf_bilingual.files.output import json_line
    from hf_bilingual.hub.registration import register
    from hf_bilingual.similarity.word_similarity import WordSimilarity
    from hf_bilingual.text import Word

__all__ = [
    "Aligner",
    "Alignment",
    "BilingualError",
    "InputError",
    "ModelError",
    "PairError",
    "PairRow",
    "Word",
    "WordSimilarity",
    "extract_lexicon",
    "json_line",
    "project_spans",
    "read_pairs",
    "register",
    "table_line",
    "to_html",
    "to_svg",
]

__dir__ = __all__.copy  # For tab completion.
__getattr__ = lazy_names(
    __name__,
    Aligner="alignment.aligner",
    Alignment="alignment.result",
    BilingualError="errors",
    InputError="errors",
    ModelError="errors",
    PairError="alignment.sides",
    PairRow="alignment.pairs",
    Word="text",
    WordSimilarity="similarity.word_similarity",
    extract_lexicon="alignment.lexicon",
    project_spans="alignment.projection",
    json_line="files.output",
    read_pairs="alignment.pairs",
    register="hub.registration",
    table_line="files.delimited",
    to_html="alignment.drawing",
    to_svg="alignment.drawing",
)
