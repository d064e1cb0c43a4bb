"""A trained front end. Its folder holds an ordinary Moses model."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from moses_wrappers.engine import Engine
from moses_wrappers.errors import UserError
from semdecode.decoder.engine import open_engine
from semdecode.folder.parts import INI
from semdecode.speech.front_end.stripping import stripped
from semdecode.text.casing import capitalise
from semdecode.text.detokenizer import Detokenizer
from semdecode.text.escaping import unescape
from semdecode.text.pipeline import Pipeline, RawText

FORMAT = 1
RECORD = "front-end.json"


class FrontEnd:
    """Threads may share one. Both methods are lazy and give a line for each line."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def restore_tokens(self, lines: Iterable[str]) -> Iterator[str]:
        """From prepared tokens to prepared tokens. `stripped` makes the same of a line and of its result."""
        return (found.texts[0] for found in self._engine.decode_many(map(stripped, lines)))

    def restore_many(self, lines: Iterable[str], pipeline: Pipeline) -> Iterator[str]:
        """From a recogniser's text to the text that `System.translate` takes, given that system's pipeline."""
        restored = map(unescape, self.restore_tokens(map(pipeline.prepare, lines)))
        if not isinstance(pipeline, RawText):
            return restored
        detokenizer = Detokenizer(pipeline.source.code)
        return (detokenizer.detokenize(capitalise(line.split())) for line in restored)


def load_front_end(folder: Path, threads: int | None = None) -> FrontEnd:
    try:
        version = json.loads((folder / RECORD).read_bytes())["format"]
    except (OSError, ValueError, KeyError, TypeError):
        raise UserError("is missing or damaged; train the front end again", folder / RECORD) from None
    if version != FORMAT:
        raise UserError(f"has format {version}, which this release does not know; upgrade it", folder)
    return FrontEnd(open_engine(["-f", str(folder / INI)], threads=threads))
