from pathlib import Path

import pytest
from huggingface_hub import ModelCard

from hf_bilingual.model_folder import BUNDLED, bundled_models

MODEL_CARDS = Path(__file__).parents[2] / "model_cards"


@pytest.mark.parametrize("name", bundled_models())
def test_a_released_model_has_one_full_card(name):
    assert (MODEL_CARDS / f"{name}.md").samefile(BUNDLED / name / "README.md")
    card = ModelCard.load(MODEL_CARDS / f"{name}.md")
    assert card.data.license
    assert card.data.eval_results
    for heading in ("Training data", "Settings", "Results", "Limits"):
        assert f"\n## {heading}\n" in card.text
    assert "Not recorded" not in card.text
