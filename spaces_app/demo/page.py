"""The page as a whole, and the server's settings."""

import os
from importlib.resources import files

import gradio as gr

from . import align_tab, api, correct_tab, file_tab, similarity_tab
from .guards import MAX_UPLOAD_MB, UploadsOnlyBlocks
from .models import Models

_UPLOAD_SWEEP_SECONDS, _UPLOAD_LIFE_SECONDS = 600, 3600


def launch(model: str | None = None, *, host: str | None = None, port: int | None = None) -> None:
    """Serve until interrupted. `model` is an aligner to offer first, besides the bundled ones."""
    # The argument of `Blocks` alone leaves some of Gradio's own calls home on.
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    _build(Models(model)).launch(
        server_name=host,
        server_port=port,
        max_file_size=f"{MAX_UPLOAD_MB}mb",
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        footer_links=["api", "settings"],
        theme=_theme(),
        css=_static("page.css"),
        head=_editor_script(),
    )


def _build(models: Models) -> gr.Blocks:
    with UploadsOnlyBlocks(title="hf-bilingual", delete_cache=(_UPLOAD_SWEEP_SECONDS, _UPLOAD_LIFE_SECONDS)) as page:
        api.build(models)  # First, or the handlers of the tabs would take its names.
        gr.Markdown("# hf-bilingual\nWord alignment and word similarity for Vietnamese, Japanese and English.")
        with gr.Tabs() as tabs:
            with gr.Tab("Align", id="align"):
                align_tab.build(models, page)
            with gr.Tab("File", id="file"):
                file_tab.build(models, tabs)
            with gr.Tab("Correct", id=correct_tab.TAB_ID):
                correct_tab.build(models)
            with gr.Tab("Similarity", id="similarity") as tab:
                similarity_tab.build(models, tab)
    return page


def _theme() -> gr.themes.Base:
    # The system's fonts cover all three languages in one style.
    theme = gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    return theme.set(body_text_color_subdued="*neutral_500", body_text_color_subdued_dark="*neutral_400")


def _editor_script() -> str:
    markup = f"<style>{_static('editor.css')}</style>{_static('editor.html')}"
    code = "".join(map(_static, ["correction.js", "storage.js", "editor.js"]))
    return f"<script>(() => {{ const EDITOR_MARKUP = `{markup}`;\n{code} }})();</script>"


def _static(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")
