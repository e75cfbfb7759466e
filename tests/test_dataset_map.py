"""In a process of its own, as a script that has used its model before `Dataset.map` forks it."""

# A fork that inherits a pool of threads would hang, so each process has an alarm.
DEADLINE = "import os, signal; signal.alarm(60); os.register_at_fork(after_in_child=lambda: signal.alarm(60))"
PROGRAM = """
import os, pickle
from datasets import Dataset
from hf_bilingual import Aligner, WordSimilarity

aligner, words = Aligner.from_pretrained("fast", device="cpu", threads=2), WordSimilarity.from_pretrained()
assert len(pickle.dumps(aligner)) < 1000 and len(pickle.dumps(words)) < 1000

def both(batch, aligner=None, words=None):
    results = list((aligner or globals()["aligner"]).align_batch(zip(batch["ja"], batch["vi"])))
    scores = (words or globals()["words"]).score_pairs(zip(batch["en"], batch["word"]))
    return {
        "links": [result.links for result in results],
        "scores": [result.scores for result in results],
        "similarity": scores,
        "process": [os.getpid()] * len(scores),
    }

rows = Dataset.from_list([
    {"ja": f"本を{'よく' * n}読む。", "vi": f"Tôi đọc {n} quyển sách.", "en": en, "word": word}
    for n, en, word in zip(range(24), words.words("en")[100:], words.words("vi")[100:])
])
alone = rows.map(both, batched=True).remove_columns("process").to_list()
assert all(row["links"] for row in alone)
for given in ({}, {"aligner": aligner, "words": words}):
    shared = rows.map(both, batched=True, batch_size=5, num_proc=2, fn_kwargs=given)
    assert os.getpid() not in shared["process"]
    assert shared.remove_columns("process").to_list() == alone
"""
FORK_AFTER_TORCH = """
import torch
from datasets import Dataset
from hf_bilingual import Aligner

aligner = Aligner.from_pretrained("fast", device="cpu", precision="fp32", threads=2)
torch.ones(1000, 1000).sin()  # Starts the threads.
rows = Dataset.from_dict({"src": ["本を読む"] * 2, "tgt": ["đọc sách"] * 2})
align = lambda row, aligner: {"links": aligner.align(row["src"], row["tgt"]).links}
assert rows.map(align, num_proc=2, fn_kwargs={"aligner": aligner})["links"][1] == [[0, 1], [2, 0]]
"""


def test_two_processes_give_the_results_of_one_whether_models_are_inherited_or_pickled(run_python):
    done = run_python("-c", DEADLINE + PROGRAM)
    assert done.returncode == 0, done.stderr


def test_a_model_on_torch_does_not_hang_after_the_fork(run_python):
    done = run_python("-c", DEADLINE + FORK_AFTER_TORCH)
    assert done.returncode == 0, done.stderr
