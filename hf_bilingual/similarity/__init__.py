"""Word similarity across languages: the public class, its table of vectors, and the ways to one space."""
