"""The Gradio Space: its card, its requirements and, in `demo`, the app."""
