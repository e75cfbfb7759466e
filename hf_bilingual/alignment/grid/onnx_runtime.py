"""The tuned CPU path: the model as an int8 ONNX graph, built on first use and then cached. Needs no torch."""

import hashlib
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import onnxruntime
from huggingface_hub import constants
from numpy.typing import NDArray
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, InvalidProtobuf, NoSuchFile
from safetensors import SafetensorError, deserialize

from hf_bilingual.alignment.grid.collation import WORD_EMBEDDINGS
from hf_bilingual.base_encoder import WEIGHTS, BaseEncoder
from hf_bilingual.errors import ModelError
from hf_bilingual.files.output import staged_file
from hf_bilingual.model_folder import read_config

if TYPE_CHECKING:
    from hf_bilingual.alignment.grid.modeling_grid import GridModel

_MOST_DEFAULT_THREADS = 16  # Each one holds a batch in memory.
_CACHED_GRAPHS = 8
_GRAPH_SOURCES = ("encoder.py", "head.py", "modeling_grid.py", "onnx_export.py", "calibration.txt")
_NOT_IN_THE_GRAPH = dict.fromkeys(["architectures", "dtype", "threshold", "transformers_version"])


class OnnxRuntime:
    # Padding would change the order of sums, and int8 rounding would magnify that into a dependence on the batch.
    allows_padding = False
    batch_subwords = 512

    def __init__(self, model: "Path | GridModel", threads: int | None) -> None:
        config = read_config(model) if isinstance(model, Path) else json.loads(model.config.to_json_string())
        self.base = BaseEncoder(config["base_model"], config["base_revision"])
        self.workers = threads or _usable_cores()
        cached = _cache_path(model, config, self.base)
        try:
            self._session = _start(cached)
        except (Fail, InvalidArgument, InvalidProtobuf, NoSuchFile):  # Missing or damaged.
            self._session = _start(_build(model, cached))

    def __call__(self, arrays: dict[str, NDArray[Any]]) -> NDArray[np.float32]:
        inputs = dict(arrays)
        inputs["embeddings"] = self.base.rows(WORD_EMBEDDINGS, inputs.pop("input_ids"))
        return self._session.run(None, inputs)[0]


def _start(graph: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # A batch for each thread is faster than all threads on each batch, and far faster on a busy machine.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It keeps a plan for every shape, and shapes rarely repeat.
    slower = ["SkipLayerNormFusion"]  # The fused kernel takes five times as long as its parts.
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower)


def _build(model: "Path | GridModel", cached: Path) -> bytes:
    print("Preparing the model for the CPU, once.", file=sys.stderr)
    graph = _export(model)
    with suppress(OSError):  # A read-only cache costs time, and nothing else.
        with staged_file(cached) as draft:
            draft.write_bytes(graph)
        for old in sorted(cached.parent.glob("*.onnx"), key=os.path.getatime)[:-_CACHED_GRAPHS]:
            old.unlink()
    return graph


def _export(model: "Path | GridModel") -> bytes:
    """In a process of its own, to keep torch's gigabyte out of this one. If that fails, the error shows here."""
    if isinstance(model, Path) and "torch" not in sys.modules:
        with suppress(OSError, subprocess.CalledProcessError), TemporaryDirectory() as folder:
            graph = Path(folder, "graph.onnx")
            command = [sys.executable, "-P", "-m", f"{__package__}.onnx_export", str(model), str(graph)]
            environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
            subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=True)
            return graph.read_bytes()
    from hf_bilingual.alignment.grid.onnx_export import export_int8

    return export_int8(model)


def _cache_path(model: "Path | GridModel", config: dict[str, Any], base: BaseEncoder) -> Path:
    """Named after all that the graph is made from, so it is never stale, and a folder and its loaded model share it."""
    digest = hashlib.sha256(json.dumps(config | _NOT_IN_THE_GRAPH, sort_keys=True).encode())
    for _, values in sorted(_weights(model).items()):
        digest.update(values)
    for name in _GRAPH_SOURCES:
        digest.update(Path(__file__).with_name(name).read_bytes())
    base_changed = base.file(WEIGHTS).stat().st_mtime_ns
    digest.update(str(base.revision or base_changed).encode())
    return Path(constants.HF_ASSETS_CACHE, "hf-bilingual", f"{digest.hexdigest()[:32]}.onnx")


def _weights(model: "Path | GridModel") -> dict[str, bytes]:
    if not isinstance(model, Path):
        return {name: value.float().cpu().numpy().tobytes() for name, value in model.state_dict().items()}
    try:
        tensors = deserialize((model / WEIGHTS).read_bytes())
    except (OSError, SafetensorError) as error:
        raise ModelError(f"{model / WEIGHTS} is missing or damaged ({error}).") from error
    return {
        name: np.frombuffer(stored["data"], "f2").astype("f4").tobytes() if stored["dtype"] == "F16" else stored["data"]
        for name, stored in tensors
    }


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_DEFAULT_THREADS)
