"""Reading and writing files: the one place that knows about encodings, tables and safe output."""
