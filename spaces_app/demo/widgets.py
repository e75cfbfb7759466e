"""Controls that several tabs share."""

from collections.abc import Callable, Sequence
from typing import Any

import gradio as gr

from .guards import explained
from .models import Models

LANGUAGE_NAMES = {"en": "English", "vi": "Vietnamese", "ja": "Japanese"}
_MODEL_NOTES = {
    "accurate": "accurate reads most languages",
    "fast": "fast reads only Japanese, Vietnamese and English",
    "span": "span is the paper's model, and slow",
}

# Settings of an event: with the page's own plumbing out of the API, and quick work never waiting behind a model.
_EVENT = {"api_visibility": "private", "trigger_mode": "always_last"}
QUICK: dict[str, Any] = _EVENT | {"concurrency_limit": None, "show_progress": "hidden"}
ON_MODEL: dict[str, Any] = _EVENT | {"concurrency_limit": 4, "show_progress": "minimal"}


def aligner_controls(models: Models) -> tuple[gr.Radio, gr.Slider, Any]:
    """A choice of model, a threshold, and the event that follows once a new choice has set its own threshold."""
    aligners = models.aligners
    notes = "; ".join(_MODEL_NOTES[name] for name in aligners.names if name in _MODEL_NOTES)
    model = gr.Radio(aligners.names, value=aligners.default, label="Model", info=notes)
    # From 0, because typing 0.5 passes through it.
    threshold = gr.Slider(0, 1, aligners[aligners.default].threshold, step=0.01, label="Threshold", buttons=[])
    chosen = model.change(explained(lambda name: aligners[name].threshold), model, threshold, **ON_MODEL)
    return model, threshold, chosen


def cutting_controls() -> tuple[gr.Dropdown, gr.Dropdown, gr.Checkbox]:
    """The two languages, empty when they are to be detected, and whether to cut Vietnamese into syllables."""
    choices = [("Detect", ""), *((name, code) for code, name in LANGUAGE_NAMES.items()), ("Other", "und")]
    return (
        gr.Dropdown(choices, value="", label="Source language", filterable=False),
        gr.Dropdown(choices, value="", label="Target language", filterable=False),
        gr.Checkbox(label="Cut Vietnamese into syllables"),
    )


def encoding_control() -> gr.Dropdown:
    choices = [("UTF-8", "utf-8"), ("Shift-JIS (cp932)", "cp932"), ("UTF-16", "utf-16"), ("Windows-1258", "cp1258")]
    return gr.Dropdown(choices, value="utf-8", label="Encoding", filterable=False)


def download_button(label: str, name: str, content: Callable[..., str], inputs: Sequence[Any]) -> None:
    """The browser makes the file, so no result is ever stored where the server could hand it to someone else."""
    text = gr.Textbox(visible=False)
    made = gr.Button(label, size="md", min_width=120).click(explained(content), inputs, text, **QUICK)
    made.success(None, text, js=f"(text) => bilingual.saveFile({name!r}, text)")
