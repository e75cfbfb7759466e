"""The paper's network: one hidden layer from a source word's vector to its translation's (its algorithm 1)."""

import torch
from transformers import set_seed

from hf_bilingual.similarity.table import Vectors
from hf_bilingual.training.similarity.loop import fit
from hf_bilingual.training.similarity.settings import MappingSettings


class MappingNetwork(torch.nn.Module):
    def __init__(self, source_size: int, hidden: int, target_size: int) -> None:
        super().__init__()
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(source_size, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, target_size)
        )

    def forward(self, source: torch.Tensor, labels: torch.Tensor) -> dict[str, torch.Tensor]:
        return {"loss": torch.nn.functional.mse_loss(self.layers(source), labels, reduction="sum")}

    @torch.inference_mode()
    def map(self, vectors: Vectors) -> Vectors:
        return self.layers(torch.from_numpy(vectors)).numpy()


def train_network(source: Vectors, target: Vectors, settings: MappingSettings) -> MappingNetwork:
    """Adam at a constant rate, with all the seed pairs in every step."""
    set_seed(settings.seed)
    network = MappingNetwork(source.shape[1], settings.hidden, target.shape[1])
    batch = {"source": torch.from_numpy(source), "labels": torch.from_numpy(target)}
    fit(
        network,
        torch.optim.Adam(network.parameters(), settings.learning_rate),
        [batch],
        lambda examples: examples[0],
        max_steps=settings.steps,
        lr_scheduler_type="constant",
        seed=settings.seed,
    )
    return network
