"""The settings of a span model's training, and the named sets of them."""

from dataclasses import dataclass, replace
from typing import Any

from hf_bilingual.errors import InputError

LOSSES = ("paper", "cross-entropy")
TRAINED_DIRECTIONS = ("both", "forward", "reverse")
SYSTEMS = ("span", "span-per-direction", "one-pass", "ibm4", "eflomal")
"""What the paper's protocol can compare."""


@dataclass(frozen=True)
class SpanRecipe:
    loss: str
    lora_rank: int
    """0 trains every weight."""
    learning_rate: float
    batch_size: int
    """In questions: a pair gives one for each of its words."""
    epochs: float
    amsgrad: bool
    dropout: float | None
    """None keeps the backbone's own."""
    scheduled: bool
    """Whether the rate warms up and then falls, gradients are clipped, and a batch has inputs of like length."""
    max_subwords: int = 256
    direction: str = "both"

    def __post_init__(self) -> None:
        for name, choices in (("loss", LOSSES), ("direction", TRAINED_DIRECTIONS)):
            if getattr(self, name) not in choices:
                raise InputError(f"The {name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}.")
        if self.lora_rank < 0 or min(self.learning_rate, self.batch_size, self.epochs) <= 0:
            raise InputError("The learning rate, batch size and epochs must be above 0, and the LoRA rank at least 0.")


PRESETS = {
    "lora": SpanRecipe(
        "cross-entropy", 8, learning_rate=1e-3, batch_size=16, epochs=1, amsgrad=False, dropout=0.0, scheduled=True
    ),
    "paper": SpanRecipe(
        "paper", 0, learning_rate=1e-5, batch_size=32, epochs=2, amsgrad=True, dropout=None, scheduled=False
    ),
}


def span_recipe(preset: str, **overrides: Any) -> SpanRecipe:
    """A preset, with the settings that are not None in place of its own."""
    if preset not in PRESETS:
        raise InputError(f"{preset!r} is not a preset; choose from {', '.join(PRESETS)}.")
    return replace(PRESETS[preset], **{name: value for name, value in overrides.items() if value is not None})
