"""The errors a user can act on. Each message is one sentence that names the cause."""


class BilingualError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(BilingualError, ValueError):
    """A text, a file or an option cannot be used."""


class ModelError(BilingualError, OSError):
    """A model cannot be found, fetched or opened."""
