"""The `app.py` of a published metric. The widget that comes with `evaluate` does not run on current Gradio."""

import json
from pathlib import Path

import evaluate
import gradio as gr

MAX_CHARACTERS = 2_000_000


def build_app(script: Path) -> gr.Interface:
    metric = evaluate.load(str(script), keep_in_memory=True)

    def compute(predictions: str, references: str) -> str:
        if len(predictions) + len(references) > MAX_CHARACTERS:
            raise gr.Error(f"This page takes up to {MAX_CHARACTERS:,} characters; use evaluate.load for more.")
        try:
            scores = metric._compute(json.loads(predictions), json.loads(references))
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
            raise gr.Error("Give two JSON lists of the same length, shaped like the example.") from error
        return json.dumps(scores, indent=2)

    return gr.Interface(
        compute,
        [gr.Textbox(json.dumps(value), label=f"{name} (JSON)", lines=5) for name, value in metric.example.items()],
        gr.Code(language="json", label="scores"),
        title=script.stem,
        description=metric.description,
        api_name="compute",
        analytics_enabled=False,
        flagging_mode="never",
    )


if __name__ == "__main__":
    # The metric's file is named after its repository, and is the one with an `evaluate` class.
    scripts = (file for file in Path(__file__).parent.glob("*.py") if file.name != Path(__file__).name)
    build_app(next(file for file in scripts if "(evaluate.Metric)" in file.read_text("utf-8"))).launch()
