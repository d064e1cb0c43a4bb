"""The words of a rule table that stand for no text."""

GAP = "[X][X]"
LABEL = "[X]"
"""What closes each side of a hierarchical rule."""


def is_label(word: str) -> bool:
    """Whether Moses reads a word of a rule as a gap or a closing label."""
    return word.startswith("[") and word.endswith("]")
