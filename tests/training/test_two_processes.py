import json
import socket
from itertools import islice

import torch
from safetensors.torch import load_file

from hf_bilingual import Aligner
from hf_bilingual.alignment.grid.configuration_grid import GridConfig
from hf_bilingual.alignment.grid.modeling_grid import GridModel
from hf_bilingual.data import read_alignments

# The command, stopped after its first checkpoint and then resumed. Each process notes what it saw and did.
WATCHED_COMMAND = """
import contextlib, os, sys, torch
from hf_bilingual.cli import main
from hf_bilingual.training import grid

batches, saves, stops = [], [], [2]
step, save = grid.GridTrainer.training_step, grid.write_model_card

def training_step(trainer, model, inputs, *rest):
    global network
    if len(batches) in stops:
        stops.clear()
        raise KeyboardInterrupt
    network = trainer.model
    batches.append(inputs["input_ids"].tolist())
    return step(trainer, model, inputs, *rest)

grid._CHECKPOINT_STEPS, grid.GridTrainer.training_step = 2, training_step
grid.write_model_card = lambda *args, **kwargs: saves.append(save(*args, **kwargs))
assert main(sys.argv[1:]) == 130
torch.distributed.barrier()
assert main([*sys.argv[1:], "--resume"]) == 0
torch.save({"batches": batches, "saves": len(saves), "weights": network.state_dict()}, f"seen-{os.environ['RANK']}")
"""


def test_two_processes_share_the_batches_agree_on_the_weights_and_save_one_model(run_python, tmp_path):
    GridModel(GridConfig(num_hidden_layers=1, compared_layers=[0, 1])).save_pretrained(tmp_path / "start")
    rows = list(islice(read_alignments("javi-align", split="validation"), 27))
    for name, part in {"train.jsonl": rows[:24], "validation.jsonl": rows[24:]}.items():
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in part))
    (tmp_path / "watched.py").write_text(WATCHED_COMMAND)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = f"""
        -m accelerate.commands.accelerate_cli launch --multi_gpu --num_processes 2 --main_process_port {port} watched.py
        train train.jsonl --validation validation.jsonl --model start -o out --epochs 1 --batch-size 2 --max-steps 99
    """
    done = run_python(*command.split(), cwd=tmp_path, CUDA_VISIBLE_DEVICES="")
    assert done.returncode == 0, done.stderr
    first, second = (torch.load(tmp_path / f"seen-{rank}") for rank in range(2))

    # To end together, the second process may repeat the run's first batch.
    batches = first["batches"] + second["batches"][:-1]
    assert len(first["batches"]) == len(second["batches"]) > 2
    assert len(set(map(repr, batches))) == len(batches)
    torch.testing.assert_close(first["weights"], second["weights"], rtol=0, atol=0)

    assert (first["saves"], second["saves"], done.stdout.count("Saved the model")) == (1, 0, 1)
    assert {file.name for file in (tmp_path / "out").iterdir()} == {"README.md", "config.json", "model.safetensors"}
    start, saved = (load_file(tmp_path / name / "model.safetensors") for name in ("start", "out"))
    torch.testing.assert_close(saved, first["weights"], check_dtype=False, rtol=1e-3, atol=1e-3)
    assert all(not torch.equal(saved[name], start[name]) for name in saved if name.startswith("head."))
    assert Aligner.from_pretrained(tmp_path / "out", precision="fp32").align(["本"], ["sách"]).pair_score > 0
