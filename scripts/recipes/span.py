"""Rebuild the bundled `span`. Run it again to resume.

python -m scripts.recipes.span runs/span hf_bilingual/pretrained/span
"""

import argparse
import shutil
from dataclasses import asdict
from pathlib import Path

from safetensors.torch import load_file, save

from hf_bilingual import Aligner
from hf_bilingual.alignment.span.configuration_span import MBERT
from hf_bilingual.data import alignment_splits
from hf_bilingual.formats.output import staged_folder
from hf_bilingual.hub.cards import Result, write_model_card
from hf_bilingual.models.base_encoder import WEIGHTS
from hf_bilingual.training.span import LIMITS, SUMMARY
from hf_bilingual.training.span_recipe import PRESETS
from hf_bilingual.training.systems import train_system
from scripts.common.alignment_sets import predict, score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", type=Path, help="for checkpoints and the trained model")
    parser.add_argument("output", type=Path)
    build(**vars(parser.parse_args()))


def build(run: Path, output: Path) -> None:
    splits = alignment_splits("javi-align")
    train_system("span", splits["train"], run)
    with staged_folder(output) as draft:
        shutil.copyfile(run / "config.json", draft / "config.json")
        halved = {name: weights.half() for name, weights in load_file(run / WEIGHTS).items()}
        (draft / WEIGHTS).write_bytes(save(halved, {"format": "pt"}))
        scores = score(
            "javi-align", splits["validation"], predict(Aligner.from_pretrained(draft), splits["validation"])
        )
        settings = {name.replace("_", " "): value for name, value in asdict(PRESETS["lora"]).items()}
        write_model_card(
            draft,
            name="span",
            summary=f"{SUMMARY} This is a LoRA adapter and a head for multilingual BERT, stored in 16 bits.",
            data=[
                f"The sure links of javi-align's train split: {len(splits['train']):,} Japanese-Vietnamese pairs, "
                "model-written and model-labelled."
            ],
            settings={"recipe": "scripts/recipes/span.py"} | settings,
            results=[Result("javi-align", scores, "validation", "a model")],
            limits=[*LIMITS, "It has seen Japanese and Vietnamese only, in clean and literal sentences."],
            languages=["ja", "vi"],
            license="apache-2.0",
            base_model=MBERT,
        )


if __name__ == "__main__":
    main()
