"""The Gradio app. It uses the public names of `hf_bilingual` only."""

from .page import launch

__all__ = ["launch"]
