"""A Python drop-in for the Moses statistical machine translation decoder."""

__version__ = "0.1.0"
