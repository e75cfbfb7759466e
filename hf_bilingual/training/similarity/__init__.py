"""Word vectors of one language, and the ways to bring two languages into one space: a file a method."""

from typing import TYPE_CHECKING

from hf_bilingual._lazy import lazy_names

if TYPE_CHECKING:
    from hf_bilingual.training.similarity.methods import train_similarity
    from hf_bilingual.training.similarity.monolingual import train_vectors
    from hf_bilingual.training.similarity.settings import JointSettings, MappingSettings, Word2VecSettings

__all__ = ["JointSettings", "MappingSettings", "Word2VecSettings", "train_similarity", "train_vectors"]

__getattr__ = lazy_names(
    __name__,
    JointSettings="settings",
    MappingSettings="settings",
    Word2VecSettings="settings",
    train_similarity="methods",
    train_vectors="monolingual",
)
