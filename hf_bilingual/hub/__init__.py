"""The Hugging Face side: cards, `Auto` classes and pipelines, export and publishing."""
