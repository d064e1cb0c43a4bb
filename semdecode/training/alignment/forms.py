"""The forms under which the aligner counts words. Sharing them helps rare words, which are most words."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from semdecode.text.vocabulary import Vocabulary

_LETTERS = 5
_ACCENTS = re.compile(r"[\u0300-\u036f]")


def form_ids(source: Vocabulary, target: Vocabulary) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Number the form of each word. A form that both languages have, such as a name or a cognate, gets one number."""
    ids: dict[str, int] = {}

    def number(vocabulary: Vocabulary) -> NDArray[np.int32]:
        forms = (_form(vocabulary[word]) for word in range(len(vocabulary)))
        return np.fromiter((ids.setdefault(form, len(ids)) for form in forms), np.int32, len(vocabulary))

    return number(source), number(target)


def _form(word: str) -> str:
    """Lower case; a long word is cut to its first letters, without accents. Numbers and symbols stay whole."""
    word = word.lower()
    if len(word) < _LETTERS or not word.isalpha():
        return word
    return _ACCENTS.sub("", unicodedata.normalize("NFD", word[:_LETTERS]))
