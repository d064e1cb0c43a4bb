"""A user's own KenLM file as a rescoring feature. KenLM itself maps it, so even a large trie needs no conversion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError


@dataclass(frozen=True)
class OutsideLm:
    """Scores lists as a `ContextLm` does. Threads may share one."""

    model: Any
    columns: tuple[str, ...] = ("kenlm",)

    def score_list(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Natural-log probabilities [text, column] of tokenised sentences, each between <s> and </s>."""
        return math.log(10) * np.array([self.model.score(text) for text in texts], np.float64).reshape(-1, 1)


def load_kenlm(path: Path | str) -> OutsideLm:
    """Open an ARPA file or any KenLM binary. A binary is read from disk as it is needed."""
    try:
        import kenlm
    except ImportError:
        raise UserError("rescoring with a KenLM file needs KenLM: pip install 'semdecode[kenlm]'", path) from None
    if not Path(path).is_file():
        raise UserError("there is no such file; name an ARPA file or a KenLM binary", path)
    config = kenlm.Config()
    config.load_method, config.show_progress = kenlm.LoadMethod.LAZY, False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    try:
        return OutsideLm(kenlm.Model(str(path), config))
    except (OSError, UnicodeError) as error:  # KenLM's message may quote bytes of the file
        cause = " ".join(str(error).split())
        raise UserError(f"KenLM cannot load it; name an ARPA file or a KenLM binary: {cause}", path) from None
