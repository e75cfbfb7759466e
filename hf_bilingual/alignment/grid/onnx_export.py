"""Derive the int8 ONNX graph from the torch model.

Scales are fixed here, by calibration, so a pair's result does not depend on its batch.
"""

import logging
import sys
import warnings
from contextlib import ExitStack
from pathlib import Path

import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn

from hf_bilingual.alignment.grid.collation import collate
from hf_bilingual.alignment.grid.modeling_grid import GridModel
from hf_bilingual.alignment.grid.torch_runtime import inference_model

# Without VNNI, x86 adds two byte products in 16 bits, which overflows with 8-bit weights and cannot with 7-bit ones.
_WEIGHT_LIMIT = 63
_OUTLIER_CHANNELS = 32
_HEADROOM = 1.15


class Int8Linear(nn.Module):
    """Some input channels are far larger than the rest; part of their size moves into the weights (SmoothQuant)."""

    def __init__(self, weight: Tensor, bias: Tensor, lowest: Tensor, highest: Tensor) -> None:
        super().__init__()
        size, reach = torch.maximum(-lowest, highest), weight.abs().amax(0)
        smoothing = (size.clamp(min=size.median()) / reach.clamp(min=reach.median() / 4)).sqrt()
        low, high = _HEADROOM * (lowest / smoothing).min().clamp(max=0), _HEADROOM * (highest / smoothing).max()
        step = (high - low) / 255
        weight = weight * smoothing * step
        self.input_factors = nn.Buffer(1 / (smoothing * step))
        self.zero_point = nn.Buffer((-low / step).round().to(torch.uint8))
        self.weight_scales = nn.Buffer(weight.abs().amax(1) / _WEIGHT_LIMIT)
        self.weight = nn.Buffer((weight / self.weight_scales[:, None]).round().to(torch.int8).T.contiguous())
        self.bias = nn.Buffer(bias.detach())
        self.one = nn.Buffer(torch.tensor(1.0))

    def forward(self, inputs: Tensor) -> Tensor:
        operands = inputs * self.input_factors, self.one, self.zero_point
        quantized = torch.onnx.ops.symbolic("QuantizeLinear", operands, dtype=torch.uint8, shape=inputs.shape)
        return torch.onnx.ops.symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (quantized, self.weight, self.one, self.weight_scales, self.zero_point, None, self.bias),
            dtype=torch.float32,
            shape=(*inputs.shape[:-1], len(self.bias)),
            version=1,
        )


class SplitLinear(nn.Module):
    """After the GELU, a few channels reach a hundred times the others on some tokens. Those stay in fp32."""

    def __init__(self, weight: Tensor, bias: Tensor, lowest: Tensor, highest: Tensor) -> None:
        super().__init__()
        ranked = (highest * weight.abs().amax(0).sqrt()).argsort(descending=True)
        self.outliers = nn.Buffer(ranked[: min(_OUTLIER_CHANNELS, len(ranked) // 4)].sort().values)
        self.outlier_weight = nn.Buffer(weight[:, self.outliers].T.contiguous())
        # These inputs are sparse, so a short calibration text sees little more than half of their range.
        highest = 1.7 * highest.index_fill(0, self.outliers, 0)
        self.rest = Int8Linear(weight.index_fill(1, self.outliers, 0), bias, lowest, highest)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.rest(inputs) + inputs.index_select(2, self.outliers) @ self.outlier_weight


class _Probabilities(nn.Module):
    def __init__(self, model: GridModel) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, embeddings: Tensor, position_ids: Tensor, sides: Tensor, src_pooling: Tensor, tgt_pooling: Tensor
    ) -> Tensor:
        return self.model.score(embeddings, position_ids, sides, src_pooling, tgt_pooling).sigmoid()


def export_int8(source: Path | GridModel) -> bytes:
    model = inference_model(source)
    inputs = _calibration_inputs(model)
    graph = _Probabilities(model).eval()
    for name, (lowest, highest) in _input_ranges(graph, inputs).items():
        quantized = SplitLinear if name.endswith("contract") else Int8Linear
        weight, bias = graph.get_submodule(name).parameters()
        graph.set_submodule(name, quantized(weight, bias, lowest, highest))
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # They are about torch's own internals.
        program = torch.onnx.export(
            graph,
            kwargs=inputs,
            dynamic_shapes={
                name: dict.fromkeys(range(3 if "pooling" in name else 2), torch.export.Dim.DYNAMIC) for name in inputs
            },
            opset_version=21,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    # Source lines and paths would be a third of a small graph.
    ClearMetadataAndDocStringPass()(program.model)
    return program.model_proto.SerializeToString()


def _calibration_inputs(model: GridModel) -> dict[str, Tensor]:
    subwords = model.subword_encoder()
    lines = Path(__file__).with_name("calibration.txt").read_text("utf-8").splitlines()
    sides = (line.split("|||") for line in lines)
    arrays = collate([(subwords.encode(src.split()), subwords.encode(tgt.split())) for src, tgt in sides])
    arrays = {"embeddings": subwords.embed(arrays.pop("input_ids"))} | arrays
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _input_ranges(graph: nn.Module, inputs: dict[str, Tensor]) -> dict[str, tuple[Tensor, Tensor]]:
    """The least and the greatest input of each channel of the encoder's linear layers."""
    layers: dict[nn.Module, str] = {
        layer: name for name, layer in graph.named_modules() if isinstance(layer, nn.Linear) and "encoder" in name
    }
    ranges: dict[str, tuple[Tensor, Tensor]] = {}

    def record(layer: nn.Module, arguments: tuple[Tensor]) -> None:
        ranges[layers[layer]] = arguments[0][inputs["sides"] > 0].aminmax(dim=0)

    with ExitStack() as hooks, torch.no_grad():
        for layer in layers:
            hooks.enter_context(layer.register_forward_pre_hook(record))
        graph(**inputs)
    return ranges


if __name__ == "__main__":
    Path(sys.argv[2]).write_bytes(export_int8(Path(sys.argv[1])))
