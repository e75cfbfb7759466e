"""A BERT or XLM-R encoder with a start and an end softmax."""

import math
import os
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, PreTrainedModel
from transformers.modeling_outputs import QuestionAnsweringModelOutput

from hf_bilingual.alignment.span.collation import SpanCollator
from hf_bilingual.alignment.span.configuration_span import MBERT, MBERT_REVISION, SpanConfig
from hf_bilingual.errors import InputError, ModelError
from hf_bilingual.model_folder import check_format_version
from hf_bilingual.models.base_encoder import WEIGHTS, BaseEncoder
from hf_bilingual.models.lora import add_lora
from hf_bilingual.models.tokenizer import TOKENIZER, tokenizer_beside
from hf_bilingual.models.weights import load_checked, quiet

BACKBONE_TYPES = ("bert", "roberta", "xlm-roberta")
MIN_SUBWORDS = 32


class SpanModel(PreTrainedModel):
    """With LoRA, the backbone's weights are buffers outside the state dict, and are read from the base model."""

    config_class = SpanConfig
    config: SpanConfig
    _supports_sdpa = True
    collator: SpanCollator

    def __init__(self, config: SpanConfig, encoder: PreTrainedModel | None = None) -> None:
        super().__init__(config)
        check_format_version(config.format_version, config.name_or_path)
        if encoder is None:
            encoder = AutoModel.from_config(AutoConfig.for_model(**config.backbone or {}), add_pooling_layer=False)
        self.encoder = encoder
        self.head = nn.Linear(encoder.config.hidden_size, 2)
        self.post_init()
        if config.lora_rank:
            add_lora(self.encoder, config.lora_rank)

    @classmethod
    def from_backbone(cls, name: str = MBERT, *, dropout: float | None = None, **settings: Any) -> Self:
        """An untrained model on a Hub model or a folder. `settings` are those of `SpanConfig`."""
        name = str(Path(name).resolve()) if Path(name).is_dir() else name
        base = BaseEncoder(name, MBERT_REVISION if name == MBERT else None)
        rates = ("hidden_dropout_prob", "attention_probs_dropout_prob")
        encoder = _load_backbone(base, **({} if dropout is None else dict.fromkeys(rates, dropout)))
        # In the Hub's cache a snapshot is named after its commit.
        revision = None if Path(name).is_dir() else base.file(WEIGHTS).parent.name
        config = SpanConfig(base_model=name, base_revision=revision, backbone=encoder.config.to_diff_dict(), **settings)
        model = cls(config, encoder)
        model._set_tokenizer(base.file(TOKENIZER))
        return model

    @classmethod
    def from_pretrained(cls, name: str | os.PathLike[str], *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        """A saved model, in float32 unless `dtype` names another type."""
        if kwargs.get("dtype") in (None, "auto"):
            kwargs["dtype"] = torch.float32
        wants_report = kwargs.pop("output_loading_info", False)
        model, report = load_checked(super().from_pretrained, name, *args, **kwargs)
        if not model.config.lora_rank:
            model._set_tokenizer(tokenizer_beside(name, kwargs))
        else:
            base = BaseEncoder(model.config.base_model, model.config.base_revision)
            frozen = _load_backbone(base, dtype=kwargs["dtype"])
            for path, tensor in [*frozen.named_parameters(), *frozen.named_buffers()]:
                owner, _, attribute = path.rpartition(".")
                setattr(model.encoder.get_submodule(owner), attribute, tensor.detach().to(model.device))
            model._set_tokenizer(base.file(TOKENIZER))
        return (model, report) if wants_report else model

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        """A fully trained model takes its tokenizer along, and so needs no base model."""
        from hf_bilingual.hub.cards import ensure_card

        with quiet():
            super().save_pretrained(save_directory, *args, **kwargs)
        if not self.config.lora_rank:
            self.collator.save_tokenizer(Path(save_directory, TOKENIZER))
        ensure_card(save_directory, origin=self.name_or_path)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        answer_mask: Tensor | None = None,
        start_positions: Tensor | None = None,
        end_positions: Tensor | None = None,
    ) -> QuestionAnsweringModelOutput:
        """`answer_mask` is true where an answer may lie: in the context, and on `[CLS]`, which is the null answer."""
        states = self.encoder(input_ids, attention_mask=attention_mask, token_type_ids=token_type_ids)[0]
        with torch.autocast(states.device.type, enabled=False):
            logits = nn.functional.linear(states.float(), self.head.weight.float(), self.head.bias.float())
        if answer_mask is not None:
            logits = logits.masked_fill(~answer_mask[..., None], -math.inf)
        loss: Any = None
        if start_positions is not None and end_positions is not None:
            positions = torch.stack([start_positions, end_positions], dim=1)
            log_probabilities = logits.log_softmax(1).gather(1, positions[:, None]).squeeze(1)
            if self.config.span_loss == "paper":
                loss = (math.log(2) - log_probabilities.logsumexp(1)).mean()
            else:
                loss = -log_probabilities.sum(1).mean()
        start_logits, end_logits = logits.unbind(-1)
        return QuestionAnsweringModelOutput(loss=loss, start_logits=start_logits, end_logits=end_logits)

    def _set_tokenizer(self, file: Path) -> None:
        backbone = self.encoder.config
        # RoBERTa numbers its positions from just after the padding id.
        longest = backbone.max_position_embeddings - (0 if backbone.model_type == "bert" else backbone.pad_token_id + 1)
        if not MIN_SUBWORDS <= self.config.max_subwords <= longest:
            raise InputError(f"The length of an input must be from {MIN_SUBWORDS} to {longest} for this backbone.")
        self.collator = SpanCollator(file, self.config.max_subwords, backbone.pad_token_id, backbone.vocab_size)


def _load_backbone(base: BaseEncoder, **options: Any) -> PreTrainedModel:
    settings, _ = SpanConfig.get_config_dict(base.file("config.json"))
    if settings.get("model_type") not in BACKBONE_TYPES:
        raise ModelError(f"{base.name} is of type {settings.get('model_type')!r}, and a backbone is BERT or XLM-R.")
    options = {"dtype": torch.float32, "add_pooling_layer": False} | options
    return load_checked(AutoModel.from_pretrained, base.file(WEIGHTS).parent, **options)[0]
