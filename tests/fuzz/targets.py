"""Every target, by name."""

from tests.fuzz import corpus_formats, moses_formats, speech_formats  # noqa: F401
from tests.fuzz.target import TARGETS

__all__ = ["TARGETS"]
