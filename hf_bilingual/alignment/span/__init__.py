"""The question-answering aligner of Le, Nguyen and Hoang (2023), after Nagata et al. (2020)."""
