"""From the word vectors of two sentences to a logit for each pair of words."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hf_bilingual.alignment.grid.configuration_grid import GridConfig

_SHARPNESS = 20.0


class GridBlock(nn.Module):
    """Shows a cell its neighbours (the convolution) and its rivals (the best of its row and of its column)."""

    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.neighbours = nn.Conv2d(channels, channels, 3, padding=dilation, dilation=dilation)
        self.row = nn.Linear(channels, channels, bias=False)
        self.column = nn.Linear(channels, channels, bias=False)
        self.mix = nn.Linear(channels, channels)

    def forward(self, grid: Tensor, real: Tensor) -> Tensor:
        cells = grid.relu() * real  # Padding is then zero, which neither the convolution nor a maximum can see.
        neighbours = self.neighbours(cells.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        rivals = self.row(cells.amax(2, keepdim=True)) + self.column(cells.amax(1, keepdim=True))
        return grid + self.mix((neighbours + rivals).relu())


class GridHead(nn.Module):
    def __init__(self, config: GridConfig) -> None:
        super().__init__()
        self.channels, self.forms = config.head_channels, config.bilinear_forms
        # For each word: a vector for every bilinear form, and one that learns what stays unlinked.
        self.src_word = nn.Linear(config.hidden_size, (self.forms + 1) * self.channels)
        self.tgt_word = nn.Linear(config.hidden_size, (self.forms + 1) * self.channels)
        self.stem = nn.Linear(3 * len(config.compared_layers) + self.forms, self.channels)
        self.blocks = nn.ModuleList(GridBlock(self.channels, dilation) for dilation in config.head_dilations)
        self.logit = nn.Linear(self.channels, 1)

    def forward(self, states: list[Tensor], src_pooling: Tensor, tgt_pooling: Tensor) -> Tensor:
        """Logits (batch, source words, target words), from the subword states of the compared layers."""
        real = (src_pooling.sum(2)[:, :, None] * tgt_pooling.sum(2)[:, None, :] > 0).float()
        src, tgt = ([pooling @ layer for layer in states] for pooling in (src_pooling, tgt_pooling))
        cosines = torch.stack([_cosines(*words) for words in zip(src, tgt, strict=True)], 1)
        sharp = _SHARPNESS * cosines + (real[:, None] - 1) * 1e4
        src_own, src_forms = self._project(self.src_word, src[-1])
        tgt_own, tgt_forms = self._project(self.tgt_word, tgt[-1])
        bilinear = (src_forms @ tgt_forms.mT).float() / self.channels
        features = torch.cat([2 * cosines, 2 * sharp.softmax(2), 2 * sharp.softmax(3), bilinear], 1)
        grid = self.stem(features.permute(0, 2, 3, 1)) + src_own[:, :, None] + tgt_own[:, None]
        for block in self.blocks:
            grid = block(grid, real[..., None].to(grid.dtype))
        # Few cells are links, so training starts from a low probability.
        return (self.logit(grid.relu())[..., 0].float() - 3) + (real - 1) * 1e4

    def _project(self, projection: nn.Linear, words: Tensor) -> tuple[Tensor, Tensor]:
        vectors = projection(words).unflatten(-1, (self.forms + 1, self.channels))
        return 0.25 * vectors[:, :, 0], vectors[:, :, 1:].transpose(1, 2)


def _cosines(src: Tensor, tgt: Tensor) -> Tensor:
    return (functional.normalize(src, dim=-1, eps=1e-4) @ functional.normalize(tgt, dim=-1, eps=1e-4).mT).float()
