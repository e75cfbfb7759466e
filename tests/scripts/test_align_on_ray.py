import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow.parquet
import pytest
from huggingface_hub import constants

from hf_bilingual import Aligner, WordSimilarity, read_pairs

RECIPE = Path(__file__).parents[2] / "scripts" / "align_on_ray.py"
CLUSTER = """
import sys, ray
cluster = ray.init(address="local", num_cpus=3, num_gpus=0, include_dashboard=False, object_store_memory=100 << 20)
print(cluster.address_info["address"], flush=True)
sys.stdin.read()
ray.shutdown()
"""
SCORE_WORDS = """
import ray
from hf_bilingual import WordSimilarity
words = WordSimilarity.from_pretrained()
ray.init(address="auto", log_to_driver=False)
pairs = ray.data.from_items([{"en": "dog", "vi": "chó"}, {"en": "cat", "vi": "sách"}], override_num_blocks=1)
scored = pairs.map_batches(lambda batch: {"score": words.score_pairs(zip(batch["en"], batch["vi"]))}, batch_size=2)
print(*(row["score"] for row in scored.take_all()))
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A cluster that keeps to this machine: its process, and the environment that leads to it."""
    home = tmp_path_factory.mktemp("home")
    # Without this file Ray asks the clouds' metadata addresses where it runs, even with usage statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    environment = os.environ | {
        "HOME": str(home),
        "HF_HOME": constants.HF_HOME,
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Despite its name, this binds to 127.0.0.1 on every system.
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], env=environment, **pipes) as head:
        address = head.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        yield psutil.Process(head.pid), environment | {"RAY_ADDRESS": address}


def title(process):
    """Ray puts a worker's class there, and the method while it runs one."""
    with suppress(psutil.Error):
        return " ".join(process.cmdline())
    return ""


def kill_a_worker_in_mid_task(head, recipe):
    deadline, frozen, workers = time.monotonic() + 120, None, []
    while not frozen or len(workers) < 2:
        assert recipe.poll() is None and time.monotonic() < deadline
        time.sleep(0.02)
        workers = [process for process in head.children(recursive=True) if "AlignRows" in title(process)]
        if not frozen and (busy := next((worker for worker in workers if "submit" in title(worker)), None)):
            busy.suspend()  # So that its task cannot end first.
            frozen = busy if "submit" in title(busy) else busy.resume()
    frozen.kill()


def test_every_row_comes_out_once_although_a_worker_is_killed(cluster, tmp_path):
    head, environment = cluster
    shards = [tmp_path / f"{number}.txt" for number in range(8)]
    for number, shard in enumerate(shards):
        lines = (
            f"{number}月に本を{row}冊読みます。 ||| Tôi đọc {row} quyển sách vào tháng {number}.\n"
            for row in range(100)
        )
        shard.write_text("".join(lines) + "\n" if number else "\n\n", "utf-8")
    command = [sys.executable, RECIPE, *shards, "-o", tmp_path / "out", "--model", "fast"]
    with subprocess.Popen(command, env=environment) as recipe:
        try:
            kill_a_worker_in_mid_task(head, recipe)
            assert recipe.wait(300) == 0
        finally:
            recipe.kill()

    aligner, expected = Aligner.from_pretrained("fast", device="cpu"), []
    for shard in shards:
        rows = list(read_pairs(shard))
        results = aligner.align_batch([row[1:3] for row in rows], src_lang=rows[0].src_lang, tgt_lang=rows[0].tgt_lang)
        expected += [{"shard": str(shard), "row": row} | result.to_dict() for row, result in enumerate(results, 1)]
    records = pyarrow.parquet.read_table(tmp_path / "out").sort_by([("shard", "ascending"), ("row", "ascending")])
    assert records.to_pylist() == expected
    assert sum(bool(record["links"]) for record in expected) == 700


def test_word_similarity_in_map_batches(cluster):
    done = subprocess.run([sys.executable, "-c", SCORE_WORDS], env=cluster[1], capture_output=True, text=True)
    expected = WordSimilarity.from_pretrained().score_pairs([("dog", "chó"), ("cat", "sách")])
    assert done.returncode == 0, done.stderr
    assert list(map(float, done.stdout.split())) == pytest.approx(expected.tolist())
