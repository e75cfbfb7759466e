"""What defines a span model."""

from typing import Any

from huggingface_hub.dataclasses import strict
from transformers import PreTrainedConfig

from hf_bilingual.model_folder import FORMAT_VERSION

MBERT = "google-bert/bert-base-multilingual-cased"
MBERT_REVISION = "3f076fdb1ab68d5b2880cb87a0886f315b8146f8"


@strict
class SpanConfig(PreTrainedConfig):
    """
    Args:
        base_model, base_revision: the backbone that training started from. A LoRA model needs it to run.
        backbone: that model's own configuration.
        lora_rank: 0 if every weight is trained and saved.
        max_subwords: the length of one input; a longer pair is asked in windows.
        direction: the words that it was trained to ask about: `forward` (the source's), `reverse` or `both`.
        span_loss: `paper` for -log((p_start + p_end) / 2), or `cross-entropy` for -log p_start - log p_end.
        threshold: the average of the two directions' probabilities that makes a link.
    """

    model_type = "hf-bilingual-span"

    base_model: str = MBERT
    base_revision: str | None = MBERT_REVISION
    backbone: dict[str, Any] | None = None
    lora_rank: int = 0
    max_subwords: int = 256
    direction: str = "both"
    span_loss: str = "cross-entropy"
    threshold: float = 0.4
    format_version: int = FORMAT_VERSION
