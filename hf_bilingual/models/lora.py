"""A frozen linear layer with a trained low-rank update (Hu et al., 2022)."""

from typing import Any, cast

import torch
from torch import Tensor, nn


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
        operands = inputs.flatten(0, -2), self.weight, self.bias, self.lora_down, self.lora_up
        if torch.is_autocast_enabled(inputs.device.type):
            dtype = torch.get_autocast_dtype(inputs.device.type)
            operands = tuple(operand.to(dtype) for operand in operands)  # type: ignore[assignment]
        return _LoraProduct.apply(*operands).unflatten(0, inputs.shape[:-1])

    def merged(self) -> nn.Linear:
        """The same function as one plain layer."""
        linear = nn.Linear(self.weight.shape[1], self.weight.shape[0], device="meta")
        linear.weight = nn.Parameter(self.weight + self.lora_up @ self.lora_down, requires_grad=False)
        linear.bias = nn.Parameter(self.bias, requires_grad=False)
        return linear


def add_lora(encoder: nn.Module, rank: int) -> None:
    """Adapt each linear layer, and make every other weight a frozen buffer."""
    for module in list(encoder.modules()):
        for name, child in list(module.named_children()):
            if isinstance(child, nn.Linear):
                adapted = LoraLinear(child.in_features, child.out_features, rank)
                adapted.weight, adapted.bias = child.weight.detach(), child.bias.detach()
                setattr(module, name, adapted)
        for name, parameter in list(module.named_parameters(recurse=False)):
            delattr(module, name)
            module.register_buffer(name, parameter.detach(), persistent=False)
            module._is_hf_initialized = True  # type: ignore[assignment]  # Spares filling it with random numbers.


def merge_lora(encoder: nn.Module) -> None:
    """Replace each adapted layer by a plain fp32 one. Going by name frees the old weights a layer at a time."""
    for name in [name for name, module in encoder.named_modules() if isinstance(module, LoraLinear)]:
        encoder.set_submodule(name, cast(LoraLinear, encoder.get_submodule(name)).float().merged())


class _LoraProduct(torch.autograd.Function):
    """Adds the update in place, both ways. Autograd's own copies and sums cost a CPU a sixth of a training step."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor, down: Tensor, up: Tensor) -> Tensor:
        low_rank = rows @ down.T
        ctx.save_for_backward(rows, low_rank, weight, down, up)
        return (rows @ weight.T).addmm_(low_rank, up.T).add_(bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        rows, low_rank, weight, down, up = ctx.saved_tensors
        of_low_rank = gradient @ up
        of_rows = (gradient @ weight).addmm_(of_low_rank, down) if ctx.needs_input_grad[0] else None
        return of_rows, None, None, of_low_rank.T @ rows, gradient.T @ low_rank
