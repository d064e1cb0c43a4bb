"""Lines, tokens, case and vocabularies."""
