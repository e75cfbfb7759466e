"""The `app.py` of a published metric. The widget that comes with `evaluate` does not run on current Gradio."""

import json
from pathlib import Path

import evaluate
import gradio as gr
from serving import serve  # `publish` puts demo/serving.py beside this file.

MAX_CHARACTERS = 2_000_000


def build(script: Path) -> None:
    metric = evaluate.load(str(script), keep_in_memory=True)

    def compute(predictions: str, references: str) -> str:
        if len(predictions) + len(references) > MAX_CHARACTERS:
            raise gr.Error(f"This page takes up to {MAX_CHARACTERS:,} characters; use evaluate.load for more.")
        try:
            # `compute` would keep one visitor's rows in the metric, where a failure could leave them for the next.
            scores = metric._compute(json.loads(predictions), json.loads(references))
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            advice = "Give two JSON lists of the same length, shaped like the example."
            raise gr.Error(advice, print_exception=False) from None
        return json.dumps(scores, indent=2)

    gr.Markdown(f"# {script.stem}\n{metric.description}")
    inputs = [gr.Textbox(json.dumps(value), label=f"{name} (JSON)", lines=5) for name, value in metric.example.items()]
    gr.Button("Compute", variant="primary").click(compute, inputs, gr.Textbox(label="scores", lines=5))


if __name__ == "__main__":
    # The metric's file is named after its repository, and is the one with an `evaluate` class.
    scripts = (file for file in Path(__file__).parent.glob("*.py") if file.name != Path(__file__).name)
    found = next(file for file in scripts if "(evaluate.Metric)" in file.read_text("utf-8"))
    serve(lambda _: build(found), found.stem, max_upload_bytes=0)
