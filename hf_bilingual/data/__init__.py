"""Labelled data. `read_*` give plain rows; `load_*` give `datasets` objects and need the `train` extra."""

from hf_bilingual.data.alignments import alignment_splits, load_alignments, read_alignments
from hf_bilingual.data.bundled_sets import DATASETS, bundled_file, dataset_folder, similarity_sets
from hf_bilingual.data.rated_pairs import load_rated_pairs, read_rated_pairs

__all__ = [
    "DATASETS",
    "alignment_splits",
    "bundled_file",
    "dataset_folder",
    "load_alignments",
    "load_rated_pairs",
    "read_alignments",
    "read_rated_pairs",
    "similarity_sets",
]
