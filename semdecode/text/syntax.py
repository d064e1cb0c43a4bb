"""Dependency parses of our own tokens, and the stanza parser that makes them. See also `syntax_files`."""

import os
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from moses_wrappers.errors import UserError
from semdecode.text.escaping import unescape
from semdecode.text.pipeline import language_code

ROOT = -1
LONGEST_PIECE = 150  # tokens; the parser's memory grows with the square of a sentence's length

_LONGEST_WORD = 100  # characters; the networks pad every word of a batch to the longest
_PIECES_PER_BATCH = 256
_CUTS = (frozenset(".!?;:…。"), frozenset(",，"))
_PROCESSORS = ("tokenize", "pos", "lemma", "depparse")


@dataclass(frozen=True)
class Parse:
    """A head, a relation and a universal tag for each token. It has no cycle, but may have several roots."""

    heads: tuple[int, ...]  # positions counted from 0, or ROOT
    relations: tuple[str, ...]  # of Universal Dependencies, such as nsubj or acl:relcl
    tags: tuple[str, ...]  # such as NOUN

    def __len__(self) -> int:
        return len(self.heads)


class Parser:
    """A stanza pipeline that is given our tokens. Threads may share it; they take turns."""

    def __init__(self, pipeline: Any) -> None:
        self._pipeline = pipeline
        self._lock = threading.Lock()

    def parse_many(self, token_lists: Iterable[Sequence[str]]) -> list[Parse]:
        """One parse per list of tokens, escaped or not. A long list is parsed in pieces, each with its own root."""
        lines = [list(_pieces([unescape(token)[:_LONGEST_WORD] for token in tokens])) for tokens in token_lists]
        sentences = self._sentences(piece for pieces in lines for piece in pieces)
        return [_joined(islice(sentences, len(pieces))) for pieces in lines]

    def _sentences(self, pieces: Iterator[list[str]]) -> Iterator[Any]:
        while batch := list(islice(pieces, _PIECES_PER_BATCH)):
            with self._lock:
                document = self._pipeline(batch)
            yield from document.sentences


def load_parser(spec: str | os.PathLike[str], language: str) -> Parser:
    """Load stanza's models from a folder, or from stanza's own if `spec` is "stanza". Nothing is downloaded.

    The folder is one that `stanza.download` has filled, or has no resources.json and one model in each of
    LANGUAGE/pos and LANGUAGE/depparse, beside the lemma, pretrain and charlm folders that those models need.
    """
    language = language_code(language)
    try:
        from stanza.resources.common import DEFAULT_MODEL_DIR
    except ImportError:
        raise UserError("parsing needs stanza; install it with: pip install 'semdecode[parse]'") from None
    folder = Path(DEFAULT_MODEL_DIR if spec == "stanza" else spec)
    where = "" if spec == "stanza" else f", model_dir={str(folder)!r}"
    remedy = f'download them with: python -c "import stanza; stanza.download({language!r}{where})"'
    try:
        return Parser(_load_pipeline(folder, language))
    except FileNotFoundError:
        raise UserError(f"stanza's models for {language} are missing; {remedy}", folder) from None
    except Exception as error:  # torch and stanza have no one type for a damaged model
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise UserError(f"stanza cannot load its models for {language} ({cause}); {remedy}", folder) from error


def _load_pipeline(folder: Path, language: str) -> Any:
    from stanza import Pipeline

    options: dict[str, Any] = {"dir": str(folder), "download_method": None, "tokenize_pretokenized": True}
    options["logging_level"] = "CRITICAL"  # what goes wrong is raised
    if (folder / "resources.json").exists():
        return Pipeline(language, processors=",".join(_PROCESSORS), **options)
    with tempfile.TemporaryDirectory() as scratch:
        index = Path(scratch, "resources.json")
        index.write_bytes(b"{}")
        options |= {"resources_filepath": str(index), "allow_unknown_language": True} | _own_models(folder / language)
        return Pipeline(language, processors=dict.fromkeys(_PROCESSORS, "default"), **options)


def _own_models(folder: Path) -> dict[str, str | bool]:
    """Pipeline options for models that no index lists."""
    lemmas = _only_model(folder / "lemma")
    options: dict[str, str | bool] = {"lemma_model_path": lemmas} if lemmas else {"lemma_use_identity": True}
    for processor in ("pos", "depparse"):
        if not (model := _only_model(folder / processor)):
            raise FileNotFoundError
        options[f"{processor}_model_path"] = model
    for needed in ("pretrain", "forward_charlm", "backward_charlm"):
        if model := _only_model(folder / needed):
            options |= {f"{processor}_{needed}_path": model for processor in _PROCESSORS[1:]}
    return options


def _only_model(folder: Path) -> str | None:
    models = list(folder.glob("*.pt"))
    if len(models) > 1:
        raise ValueError(f"{folder} holds several models, and no resources.json says which to use")
    return str(models[0]) if models else None


def _pieces(words: list[str]) -> Iterator[list[str]]:
    """Cut after the last strong mark that fits, or else after the last comma, or else anywhere."""
    start = 0
    while start < len(words):
        stop = start + LONGEST_PIECE
        if stop < len(words):
            stops = range(stop, start + LONGEST_PIECE // 3, -1)
            stop = next((at for marks in _CUTS for at in stops if words[at - 1] in marks), stop)
        yield words[start:stop]
        start = stop


def _joined(sentences: Iterable[Any]) -> Parse:
    heads: list[int] = []
    words: list[Any] = []
    for sentence in sentences:
        heads += [len(words) + word.head - 1 if word.head else ROOT for word in sentence.words]
        words += sentence.words
    return Parse(tuple(heads), tuple(word.deprel or "dep" for word in words), tuple(word.upos or "X" for word in words))
