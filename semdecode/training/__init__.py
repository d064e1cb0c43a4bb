"""Word alignment, phrase extraction and scoring."""
