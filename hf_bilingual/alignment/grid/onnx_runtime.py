"""The tuned CPU path: the model as an int8 ONNX graph, built on first use and then cached. Needs no torch."""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import onnxruntime
from huggingface_hub import constants
from numpy.typing import NDArray
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidProtobuf, NoSuchFile

from hf_bilingual.alignment.grid.collation import WORD_EMBEDDINGS
from hf_bilingual.base_encoder import BaseEncoder
from hf_bilingual.errors import ModelError
from hf_bilingual.files.output import staged_file
from hf_bilingual.model_folder import read_config

if TYPE_CHECKING:
    from hf_bilingual.alignment.grid.modeling_grid import GridModel

_MOST_DEFAULT_THREADS = 16  # Each one holds a batch in memory.
_GRAPH_SOURCES = ("encoder.py", "head.py", "modeling_grid.py", "onnx_export.py", "calibration.txt")


class OnnxRuntime:
    # Padding would change the order of sums, and int8 rounding would magnify that into a dependence on the batch.
    allows_padding = False
    batch_subwords = 512

    def __init__(self, model: "Path | GridModel", threads: int | None) -> None:
        config = read_config(model) if isinstance(model, Path) else model.config.to_dict()
        self.base = BaseEncoder(config["base_model"], config["base_revision"])
        self.workers = threads or _usable_cores()
        options = onnxruntime.SessionOptions()
        # A batch for each thread is faster than all threads on each batch, and far faster on a busy machine.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It keeps a plan for every shape, and shapes rarely repeat.
        self._session = _session(model, options)

    def __call__(self, arrays: dict[str, NDArray[Any]]) -> NDArray[np.float32]:
        inputs = dict(arrays)
        inputs["embeddings"] = self.base.rows(WORD_EMBEDDINGS, inputs.pop("input_ids"))
        return self._session.run(None, inputs)[0]


def _session(model: "Path | GridModel", options: onnxruntime.SessionOptions) -> onnxruntime.InferenceSession:
    def start(graph: Path | bytes) -> onnxruntime.InferenceSession:
        slower = ["SkipLayerNormFusion"]  # The fused kernel is not vectorised.
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower)

    cached = _cache_path(model) if isinstance(model, Path) else None
    if cached:
        with suppress(Fail, InvalidArgument, InvalidProtobuf, NoSuchFile):  # Missing or damaged: build it.
            return start(cached)
        print("Preparing the model for the CPU, once.", file=sys.stderr)
    from hf_bilingual.alignment.grid.onnx_export import export_int8

    graph = export_int8(model)
    if cached:
        with suppress(OSError), staged_file(cached) as draft:  # A read-only cache costs time, and nothing else.
            draft.write_bytes(graph)
    return start(graph)


def _cache_path(folder: Path) -> Path:
    """Named after all that the graph is made from, so that it is never stale."""
    config = read_config(folder)
    digest = hashlib.sha256(repr(sorted((config | {"threshold": None}).items())).encode())
    for path in (folder / "model.safetensors", *(Path(__file__).with_name(name) for name in _GRAPH_SOURCES)):
        try:
            digest.update(path.read_bytes())
        except OSError as error:
            raise ModelError(f"Cannot read {path}: {error.strerror}.") from error
    return Path(constants.HF_ASSETS_CACHE, "hf-bilingual", f"{digest.hexdigest()[:32]}.onnx")


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_DEFAULT_THREADS)
