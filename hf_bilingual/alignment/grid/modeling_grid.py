"""The one-pass model as a `PreTrainedModel`."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel
from transformers.utils import ModelOutput

from hf_bilingual.alignment.grid.collation import IGNORED, WORD_EMBEDDINGS
from hf_bilingual.alignment.grid.configuration_grid import GridConfig
from hf_bilingual.alignment.grid.encoder import PairEncoder
from hf_bilingual.alignment.grid.head import GridHead
from hf_bilingual.alignment.weights import load_checked
from hf_bilingual.base_encoder import BaseEncoder


@dataclass
class GridOutput(ModelOutput):
    """`logits` is (batch, source words, target words)."""

    loss: Tensor | None = None
    logits: Tensor | None = None


class GridModel(PreTrainedModel):
    """Its state is the adapter and the head alone; the base encoder named in the config is loaded beside them."""

    config_class = GridConfig
    config: GridConfig
    base_model_prefix = "grid"

    def __init__(self, config: GridConfig) -> None:
        super().__init__(config)
        self.base = BaseEncoder(config.base_model, config.base_revision)
        self.encoder = PairEncoder(config)
        self.head = GridHead(config)
        self.post_init()
        if not self.encoder.positions.is_meta:
            self.encoder.load_base(self.base)

    @classmethod
    def from_pretrained(cls, name: Any, *args: Any, **kwargs: Any) -> Any:  # type: ignore[override]
        wants_report = kwargs.pop("output_loading_info", False)
        model, report = load_checked(super().from_pretrained, name, *args, **kwargs)
        model.encoder.load_base(model.base)
        return (model, report) if wants_report else model

    def _init_weights(self, module: nn.Module) -> None:
        """The modules' own initialisation stands."""

    def forward(
        self,
        input_ids: Tensor,
        position_ids: Tensor,
        sides: Tensor,
        src_pooling: Tensor,
        tgt_pooling: Tensor,
        labels: Tensor | None = None,
    ) -> GridOutput:
        """Takes the arrays of `collation.collate`. `labels` is 1 for a link, 0 for none, and -100 to ignore a cell."""
        embeddings = torch.from_numpy(self.base.rows(WORD_EMBEDDINGS, input_ids.cpu().numpy())).to(input_ids.device)
        logits = self.score(embeddings, position_ids, sides, src_pooling, tgt_pooling)
        if labels is None:
            return GridOutput(logits=logits)
        losses = functional.binary_cross_entropy_with_logits(logits, labels.clamp(min=0), reduction="none")
        words = src_pooling.sum() + tgt_pooling.sum()
        return GridOutput(loss=(losses * (labels != IGNORED)).sum() / words, logits=logits)

    def score(
        self, embeddings: Tensor, position_ids: Tensor, sides: Tensor, src_pooling: Tensor, tgt_pooling: Tensor
    ) -> Tensor:
        """Logits from subword embeddings: the part of the model that is exported to ONNX."""
        states = self.encoder(embeddings, position_ids, sides)
        return self.head([states[layer] for layer in self.config.compared_layers], src_pooling, tgt_pooling)
