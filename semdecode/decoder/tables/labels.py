"""The words of a rule table that stand for no text."""

GAP = "[X][X]"
LABEL = "[X]"
"""What closes each side of a hierarchical rule."""
SENTENCE_GAP, SENTENCE_LABEL = "[X][S]", "[S]"
"""The same two in the glue grammar."""


def is_label(word: str) -> bool:
    """Whether Moses reads a word of a rule as a gap or a closing label."""
    return word.startswith("[") and word.endswith("]")
