"""The shared Trainer for the small models that make a table and are then thrown away."""

from collections.abc import Callable
from tempfile import TemporaryDirectory
from typing import Any

import torch
from transformers import PrinterCallback

from hf_bilingual.training.trainer import BilingualTrainer, training_arguments


def fit(
    model: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    examples: Any,
    collate: Callable[[list[Any]], dict[str, torch.Tensor]],
    **settings: Any,
) -> None:
    """Minimise `model(**batch)["loss"]` with no clipping, and in fp32 unless `settings` say otherwise."""
    defaults = {"bf16": False, "max_grad_norm": 0, "save_strategy": "no", "logging_strategy": "no"}
    defaults |= {"use_cpu": True, "dataloader_pin_memory": False, "disable_tqdm": True}
    with TemporaryDirectory() as scratch:
        trainer = _Trainer(
            model,
            training_arguments(scratch, **defaults | settings),
            data_collator=collate,
            train_dataset=examples,
            optimizers=(optimizer, None),
        )
        trainer.remove_callback(PrinterCallback)
        trainer.fit()
    model.eval()


class _Trainer(BilingualTrainer):
    def training_step(self, *args: Any, **kwargs: Any) -> torch.Tensor:
        """Steps at once: the Trainer would first take the gradients' norm for its log, and sparse ones have none."""
        loss = super().training_step(*args, **kwargs)
        assert self.optimizer is not None
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss
