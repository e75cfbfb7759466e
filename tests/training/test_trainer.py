import pytest
import torch

from hf_bilingual import InputError
from hf_bilingual.training.trainer import BilingualTrainer, training_arguments


def test_a_folder_of_the_users_own_checkpoints_is_refused(tmp_path):
    (tmp_path / "best.pt").write_text("mine")
    trainer = BilingualTrainer(torch.nn.Linear(1, 1), training_arguments(tmp_path))
    with pytest.raises(InputError, match="something else"):
        trainer.fit(run="data and settings")
    assert [file.name for file in tmp_path.iterdir()] == ["best.pt"]
