"""From raw sentence pairs to a file of links that is ready for correction."""
