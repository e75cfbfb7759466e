"""Word alignment: the result type, the aligner, its models and its formats."""
