"""Score models, or files of their predictions, against a reference."""

from hf_bilingual.evaluation.alignments import evaluate_alignments
from hf_bilingual.evaluation.report import Report, to_text
from hf_bilingual.evaluation.similarity import evaluate_similarity

__all__ = ["Report", "evaluate_alignments", "evaluate_similarity", "to_text"]
