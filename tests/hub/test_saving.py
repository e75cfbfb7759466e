"""A model replaces an earlier one of its type, and nothing else."""

import shutil

import pytest
from transformers import pipeline

from hf_bilingual import InputError, WordSimilarity, register
from hf_bilingual.model_folder import BUNDLED
from hf_bilingual.training.similarity import train_similarity
from hf_bilingual.training.span import train_span

SAVERS = {
    "save_pretrained": lambda folder: WordSimilarity.from_pretrained("mapping").save_pretrained(folder),
    "pipeline": lambda folder: pipeline("word-similarity", model=BUNDLED / "mapping").save_pretrained(folder),
    "train_similarity": lambda folder: train_similarity("svd", folder),
    "train_span": lambda folder: train_span([], folder),
}


@pytest.mark.parametrize("save", SAVERS.values(), ids=SAVERS)
@pytest.mark.parametrize("name", ["README.md", "config.json"])
def test_a_projects_own_file_is_spared(tmp_path, save, name):
    register()
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} of something else"):
        save(tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_only_a_model_of_the_same_type_is_replaced(tmp_path):
    with pytest.raises(InputError, match="of something else"):
        SAVERS["save_pretrained"](shutil.copytree(BUNDLED / "span", tmp_path / "span"))
    SAVERS["save_pretrained"](shutil.copytree(BUNDLED / "default", tmp_path / "words"))
    assert WordSimilarity.from_pretrained(tmp_path / "words").languages == ["vi", "en"]
