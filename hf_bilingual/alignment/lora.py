"""A frozen linear layer with a trained low-rank update (Hu et al., 2022)."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class LoraLinear(nn.Module):
    """The frozen `weight` and `bias` are buffers outside the state dict, so that only the update is ever saved."""

    weight: Tensor
    bias: Tensor

    def __init__(self, in_features: int, out_features: int, rank: int) -> None:
        super().__init__()
        self.register_buffer("weight", torch.empty(out_features, in_features), persistent=False)
        self.register_buffer("bias", torch.empty(out_features), persistent=False)
        self.lora_down = nn.Parameter(torch.randn(rank, in_features) * in_features**-0.5)
        self.lora_up = nn.Parameter(torch.zeros(out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        if torch.is_autocast_enabled(rows.device.type):  # One cast serves both products.
            rows = rows.to(torch.get_autocast_dtype(rows.device.type))
        frozen = functional.linear(rows, self.weight, self.bias)
        outputs = torch.addmm(frozen, functional.linear(rows, self.lora_down), self.lora_up.T)
        return outputs.unflatten(0, inputs.shape[:-1])

    def merged(self) -> nn.Linear:
        """The same function as one plain layer."""
        linear = nn.Linear(self.weight.shape[1], self.weight.shape[0], device="meta")
        linear.weight = nn.Parameter(self.weight + self.lora_up @ self.lora_down, requires_grad=False)
        linear.bias = nn.Parameter(self.bias, requires_grad=False)
        return linear
