"""Genres: finding them in the source text, and the language models, table scores and weights of each."""
