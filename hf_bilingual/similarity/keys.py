"""The one spelling under which a word is stored and looked up."""

from hf_bilingual.text import normalize


def word_key(word: str) -> str:
    """`hòa bình` for `Hoà_Bình`. A key has no tab or line break."""
    key = normalize(word).lower()
    return key if key == word else normalize(key)


def as_token(key: str) -> str:
    """The key without spaces, as word2vec's files need it."""
    return key.replace(" ", "_")
