"""Training, on `transformers.Trainer`. Needs the `train` extra."""
