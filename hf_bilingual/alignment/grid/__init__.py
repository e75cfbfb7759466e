"""The one-pass model: encode a pair once, then score every cell of its word grid."""
