"""The Gradio Space: its card, its requirements and, in `demo`, the app. Also the page of a published metric."""
