"""Tokenised text as word ids."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from semdecode.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class Corpus:
    """Sentence i is words[offsets[i]:offsets[i + 1]]. Ids follow first appearance. The arrays may be mapped files."""

    words: NDArray[np.int32]
    offsets: NDArray[np.int64]
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.offsets) - 1
