"""BilBOWA and BiSkip: skip-gram with negative sampling in two languages, plus a term that ties them together."""

from abc import abstractmethod
from typing import ClassVar

import torch
from torch import Tensor
from torch.nn.functional import embedding, embedding_bag, softplus
from transformers import set_seed

from hf_bilingual.similarity.table import Vectors
from hf_bilingual.training.similarity.joint_corpus import JointCorpus
from hf_bilingual.training.similarity.loop import fit
from hf_bilingual.training.similarity.settings import JointSettings

_WORDS_A_BATCH = 2000


class JointModel(torch.nn.Module):
    """A vector for each word, and another for the word as a neighbour. Gradients are sparse."""

    default_cross_weight: ClassVar[float]

    def __init__(self, source_words: int, target_words: int, settings: JointSettings) -> None:
        super().__init__()
        shape = (source_words + target_words, settings.dimensions)
        self.vectors = torch.nn.Parameter((torch.rand(shape) - 0.5) / settings.dimensions)
        self.contexts = torch.nn.Parameter(torch.zeros(shape))
        self.source_words = source_words
        self.negatives = settings.negatives
        self.cross_weight = settings.cross_weight or self.default_cross_weight

    def forward(
        self, pairs: Tensor, cross_pairs: Tensor, noise: Tensor, ids: Tensor, lengths: Tensor
    ) -> dict[str, Tensor]:
        cross = self.cross_loss(cross_pairs, noise, ids, lengths)
        return {"loss": self.skip_gram_loss(pairs, noise) + self.cross_weight * cross}

    @abstractmethod
    def cross_loss(self, cross_pairs: Tensor, noise: Tensor, ids: Tensor, lengths: Tensor) -> Tensor: ...

    def skip_gram_loss(self, pairs: Tensor, noise: Tensor) -> Tensor:
        """Summed over the pairs. Each adds `negatives` times the mean loss of its neighbour's language's noise."""
        words, word_places = pairs[:, 0].unique(return_inverse=True)
        neighbours, neighbour_places = pairs[:, 1].unique(return_inverse=True)
        vectors = embedding(words, self.vectors, sparse=True)
        contexts = embedding(neighbours, self.contexts, sparse=True)
        # A batch has few distinct words, so one matrix product is quicker than a row for each pair.
        true_loss = softplus(-(vectors @ contexts.T)[word_places, neighbour_places]).sum()
        noise_scores = vectors @ embedding(noise.flatten(), self.contexts, sparse=True).T
        noise_losses = softplus(noise_scores).unflatten(1, noise.shape).mean(2)
        return true_loss + self.negatives * noise_losses[word_places, (pairs[:, 1] >= self.source_words).long()].sum()


class BilBowa(JointModel):
    """Gouws et al. 2015: the mean vectors of a sentence and of its translation are drawn together (equation 5)."""

    default_cross_weight = 10.0

    def cross_loss(self, cross_pairs: Tensor, noise: Tensor, ids: Tensor, lengths: Tensor) -> Tensor:
        starts = lengths.flatten().cumsum(0) - lengths.flatten()
        means = embedding_bag(ids, self.vectors, starts, mode="mean", sparse=True)
        return (means[0::2] - means[1::2])[lengths.bool().all(1)].square().sum()


class BiSkip(JointModel):
    """Luong et al. 2015: a word also predicts the neighbours of the word that it is linked to (equation 7)."""

    default_cross_weight = 1.0

    def cross_loss(self, cross_pairs: Tensor, noise: Tensor, ids: Tensor, lengths: Tensor) -> Tensor:
        return self.skip_gram_loss(cross_pairs, noise)


def train_joint(model_class: type[JointModel], corpus: JointCorpus) -> tuple[Vectors, Vectors]:
    """The vectors of the corpus's source words and of its target words."""
    settings, examples = corpus.settings, corpus.examples
    set_seed(settings.seed)
    model = model_class(len(corpus.words[0]), len(corpus.words[1]), settings)
    mean_length = sum(len(example.ids) for example in examples) / len(examples)
    fit(
        model,
        torch.optim.SparseAdam(model.parameters(), settings.learning_rate),
        examples,
        corpus.collate,
        # A small corpus still gets some steps an epoch.
        per_device_train_batch_size=max(1, min(int(_WORDS_A_BATCH / mean_length), len(examples) // 20)),
        num_train_epochs=settings.epochs,
        seed=settings.seed,
    )
    vectors = model.vectors.detach().numpy()
    return vectors[: model.source_words], vectors[model.source_words :]
