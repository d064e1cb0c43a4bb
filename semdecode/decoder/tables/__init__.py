"""Phrase, rule and reordering tables in the form that the decoder maps."""
