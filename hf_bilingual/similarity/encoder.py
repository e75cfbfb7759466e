"""LaBSE's vector for a word or a phrase."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import BertConfig, BertModel

from hf_bilingual.errors import InputError
from hf_bilingual.models.base_encoder import BaseEncoder
from hf_bilingual.models.tokenizer import TOKENIZER, read_tokenizer
from hf_bilingual.models.torch_threads import use_threads

_WORD_TABLE = "embeddings.word_embeddings.weight"
_SUBWORDS_A_BATCH = 2048


class WordEncoder:
    """LaBSE without its 1.5 GB table of subwords, whose rows are read from the file as they are needed."""

    def __init__(self, base: BaseEncoder, dtype: torch.dtype = torch.float32) -> None:
        use_threads()
        self._base = base
        self._tokenizer = read_tokenizer(base.file(TOKENIZER))
        with torch.device("meta"):
            self._bert = BertModel(BertConfig(vocab_size=1)).eval()  # LaBSE has the shape of BERT base.
        del self._bert.embeddings.word_embeddings
        weights = {name: torch.from_numpy(base.tensor(name)).to(dtype) for name in self._bert.state_dict()}
        self._bert.load_state_dict(weights, assign=True)

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A unit vector for each text; zeros for one that LaBSE cannot spell, which would all look alike."""
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]
        unknown = self._tokenizer.token_to_id("[UNK]")
        places_of_length = defaultdict(list)  # A batch of one length needs no padding.
        for place, subwords in enumerate(ids):
            if len(subwords) > self._bert.config.max_position_embeddings:
                raise InputError(f"{texts[place][:40]!r}... is too long for a word or a phrase.")
            if set(subwords[1:-1]) - {unknown}:
                places_of_length[len(subwords)].append(place)
        vectors = np.zeros((len(texts), self._bert.config.hidden_size), np.float32)
        for length, places in places_of_length.items():
            size = _SUBWORDS_A_BATCH // length
            for start in range(0, len(places), size):
                batch = places[start : start + size]
                vectors[batch] = self._encode_batch(np.array([ids[place] for place in batch]))
        return vectors

    @torch.inference_mode()
    def _encode_batch(self, ids: NDArray[np.integer]) -> NDArray[np.float32]:
        pooled = self._bert(
            inputs_embeds=torch.from_numpy(self._base.rows(_WORD_TABLE, ids)).to(self._bert.dtype),
            position_ids=torch.arange(ids.shape[1])[None],
            token_type_ids=torch.zeros(ids.shape, dtype=torch.long),
        ).pooler_output
        return torch.nn.functional.normalize(pooled.float()).numpy()
