"""A table as a folder of arrays: what training writes, and what text tables are converted to."""

import json
import re
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.decoder.tables.indexing import write_index
from semdecode.decoder.tables.table import Changes, Table
from semdecode.kernels.jit import kernel
from semdecode.storage.arrays import ArrayWriter, OffsetWriter, load_array, save_array
from semdecode.storage.atomic import link_or_copy
from semdecode.storage.mappings import map_once
from semdecode.text.interning import VocabularyBuilder
from semdecode.text.vocabulary import Vocabulary, load_vocabulary, save_vocabulary

Kind = Literal["phrases", "reordering", "source-reordering"]

FORMAT_VERSION = 1
SCORE_FLOOR = -100.0
COUNTS = "counts"
"""The optional array of a trained table with c(e), c(f) and c(f,e) for each row."""

STEPS, CHANGE_ROWS = "steps", "change_rows"

_MANIFEST = "table.json"
_NEIGHBOUR = re.compile(r"[\w-]+/[\w-]+")
_MISMATCH = "its arrays do not belong together; copy or train the table again"
_PAIR_ARRAYS = ("index", "next_run", "run_rows", "source_offsets", "source_words", "target_offsets", "target_words")
_VOCABULARIES = ("source_vocabulary", "target_vocabulary", "alignment_vocabulary")


class Phrases(NamedTuple):
    """One phrase per row: the word ids of all of them, end to end, and the length of each."""

    words: NDArray[np.int32]
    lengths: NDArray[np.int64]

    def select(self, wanted: NDArray[np.bool_]) -> "Phrases":
        return Phrases(self.words[np.repeat(wanted, self.lengths)], self.lengths[wanted])


def floored_logs(probabilities: NDArray[np.float64]) -> NDArray[np.float32]:
    with np.errstate(divide="ignore"):
        logs = np.log(probabilities).astype(np.float32)
    return np.maximum(logs, np.float32(SCORE_FLOOR), out=logs)


class TableWriter:
    """Streams rows into an existing folder, which is a table after `finish`. No source side may be empty."""

    def __init__(self, folder: Path, kind: Kind, columns: int) -> None:
        self._folder = folder
        self._kind = kind
        self._files = files = ExitStack()
        self._run_rows = files.enter_context(ArrayWriter(folder, "run_rows", np.int64))
        self._source_offsets = files.enter_context(OffsetWriter(folder, "source_offsets"))
        self._source_words = files.enter_context(ArrayWriter(folder, "source_words", np.int32))
        self._target_offsets = files.enter_context(OffsetWriter(folder, "target_offsets"))
        self._target_words = files.enter_context(ArrayWriter(folder, "target_words", np.int32))
        self.scores = files.enter_context(ArrayWriter(folder, "scores", np.float32, (columns,)))
        self._alignments = files.enter_context(ArrayWriter(folder, "alignments", np.int32))
        self._last_source = np.empty(0, np.int32)
        self._most_keys = 0
        self.rows = 0

    def append(self, sources: Phrases, targets: Phrases, alignments: NDArray[np.int32] | None = None) -> None:
        """Add rows. Their scores go to `scores`, at any time before `finish`."""
        if not len(sources.lengths):
            return
        words = np.concatenate((self._last_source, sources.words))
        starts_run = np.empty(len(sources.lengths), np.bool_)
        self._most_keys += _find_runs(words, len(self._last_source), sources.lengths, starts_run)
        self._last_source = words[-sources.lengths[-1] :].copy()
        self._run_rows.append(self.rows + np.flatnonzero(starts_run))
        runs = sources.select(starts_run)
        self._source_offsets.append_lengths(runs.lengths)
        self._source_words.append(runs.words)
        self._target_offsets.append_lengths(targets.lengths)
        self._target_words.append(targets.words)
        self.rows += len(starts_run)
        if alignments is not None:
            self._alignments.append(alignments)

    def finish(self, source: Vocabulary, target: Vocabulary, alignments: Vocabulary | None = None) -> None:
        self._run_rows.append([self.rows])
        self._files.close()
        write_index(self._folder, source.hashes, self._source_offsets.rows - 1, self._most_keys)
        vocabularies = (source, target, alignments or VocabularyBuilder().vocabulary())
        for name, vocabulary in zip(_VOCABULARIES, vocabularies, strict=True):
            save_vocabulary(self._folder, name, vocabulary)
        _write_manifest(self._folder, self._kind)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._files.close()


def share_rows(phrase_table: Path, folder: Path) -> None:
    """Make a folder with a `scores` array the reordering table of a phrase table's rows, through hard links."""
    for name in (*_PAIR_ARRAYS, *_VOCABULARIES):
        for file in phrase_table.glob(f"{name}.*"):
            link_or_copy(file, folder / file.name)
    save_array(folder, "alignments", np.empty(0, np.int32))
    _write_manifest(folder, "reordering")


def is_stored_table(path: Path) -> bool:
    return (path / _MANIFEST).is_file()


def stored_kind(folder: Path) -> Kind:
    """What a folder holds, provided that this version can read it."""
    return cast(Kind, _read_manifest(folder)["kind"])


def _read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest: dict[str, Any] = json.loads((folder / _MANIFEST).read_bytes())
        version, _ = manifest["version"], manifest["kind"]
    except (OSError, ValueError, KeyError, TypeError):
        message = f"is a folder, but has no readable {_MANIFEST}; name a text table or one that semdecode trained"
        raise UserError(message, folder) from None
    if version != FORMAT_VERSION:
        message = f"has table format {version}, but this semdecode reads {FORMAT_VERSION}; train it again or upgrade"
        raise UserError(message, folder)
    return manifest


def map_table(folder: Path) -> Table:
    """Map a stored table, in a time that does not depend on its size."""
    kind = stored_kind(folder)
    if shared := shared_table(folder):
        return _changed(map_table(shared), folder)
    arrays = {name: _map_once(folder, name) for name in (*_PAIR_ARRAYS, "scores", "alignments")}
    table = Table(**arrays, **{name: load_vocabulary(folder, name, _map_once) for name in _VOCABULARIES})  # type: ignore[arg-type]
    rows = len(table.scores)
    if not (
        len(table.run_rows) == len(table.source_offsets) == len(table.next_run) + 1
        and table.run_rows[-1] == len(table.target_offsets) - 1 == rows
        and table.source_offsets[-1] == len(table.source_words)
        and table.target_offsets[-1] == len(table.target_words)
        and len(table.alignments) == (rows if kind == "phrases" else 0)
    ):
        raise UserError(_MISMATCH, folder)
    return table


def declare_changes(folder: Path, shared: Path, first_column: int) -> None:
    """Make a folder PART/GENRE/NAME, with the arrays of `Changes`, a table: OTHER_PART/NAME with other scores."""
    _write_manifest(
        folder, stored_kind(shared), shared=f"{shared.parent.name}/{shared.name}", first_column=first_column
    )


def shared_table(folder: Path) -> Path | None:
    """The table whose scores this one changes, if any."""
    name = _read_manifest(folder).get("shared")
    if name is None:
        return None
    if not (isinstance(name, str) and _NEIGHBOUR.fullmatch(name)):
        raise UserError(_MISMATCH, folder)
    return folder.resolve().parents[2] / name


def _changed(table: Table, folder: Path) -> Table:
    steps, first_column = load_array(folder, STEPS), _read_manifest(folder).get("first_column", -1)
    rows = _map_once(folder, CHANGE_ROWS) if any(folder.glob(f"{CHANGE_ROWS}.*")) else None
    stored = table.scores.shape[1]
    if not (
        (steps.dtype.name, steps.ndim, table.changes) == ("uint8", 2, None)
        and first_column in range(max(stored - steps.shape[1], 0), stored + 1)
        and len(steps if rows is None else rows) == len(table.scores)
    ):
        raise UserError(_MISMATCH, folder)
    return replace(table, changes=Changes(steps, rows, first_column))


def map_counts(folder: Path) -> NDArray[np.float32] | None:
    folder = shared_table(folder) or folder
    return load_array(folder, COUNTS) if any(folder.glob(f"{COUNTS}.*")) else None


def _map_once(folder: Path, name: str) -> NDArray[Any]:
    return map_once(folder / f"{name}.npy", load_array(folder, name))


def _write_manifest(folder: Path, kind: Kind, **others: object) -> None:
    (folder / _MANIFEST).write_text(json.dumps({"version": FORMAT_VERSION, "kind": kind, **others}) + "\n", "utf-8")


@kernel
def _find_runs(words: NDArray[np.int32], start: int, lengths: NDArray[np.int64], starts_run: NDArray[np.bool_]) -> int:
    """Mark the phrases that differ from the one before, which for the first is words[:start].

    Returns the number of their prefixes that the one before lacks: a bound on the new keys of the index.
    """
    before = new_prefixes = 0
    for row in range(len(lengths)):
        shared = 0
        while shared < lengths[row] and before + shared < start and words[before + shared] == words[start + shared]:
            shared += 1
        starts_run[row] = shared < lengths[row] or before + shared < start
        new_prefixes += lengths[row] - shared
        before = start
        start += lengths[row]
    return new_prefixes
