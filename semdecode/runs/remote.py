"""Translating a stream of text on the workers of a cluster."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

from moses_wrappers.child import find_program
from moses_wrappers.errors import UserError
from semdecode.folder.parsers import STANZA
from semdecode.system import OnBadLine, System, Translation, load
from semdecode.text.documents.ids import with_ids
from semdecode.workers import BATCH_LINES, Resident, Workers


class _Batch(NamedTuple):
    lines_before: int
    lines: list[str]
    docs: list[str] | None


def translate_on(
    workers: Workers,
    config: str | os.PathLike[str],
    lines: Iterable[str],
    docs: Iterable[str] | None = None,
    on_bad_line: OnBadLine | None = None,
    **load_options: Any,
) -> Iterator[Translation]:
    """What `load(config, **load_options).translate_many` gives, from the cluster if the workers have one.

    Each worker loads the system once. A document, which is a run of lines with one id, stays in one batch.
    """
    if workers.scheduler is None:
        with load(config, **{"threads": workers.threads, **load_options}) as local:
            yield from local.translate_many(lines, on_bad_line, docs)
        return
    options = {**load_options, "threads": 1}  # each of a worker's threads takes a batch of its own
    if options.get("moses"):
        program = Path(find_program(options["moses"])).absolute()
        options |= {"moses": program, "threads": workers.threads}  # a worker has one Moses for all its threads
    if options.get("parser") not in (None, STANZA):
        options["parser"] = Path(options["parser"]).absolute()
    system = Resident(partial(load, Path(config).absolute(), **options))
    try:
        for outcomes in workers.map(partial(_translate_batch, system), _batches(lines, docs)):
            for translation, error in outcomes:
                if error:
                    if on_bad_line is None:
                        raise error
                    on_bad_line(error)
                yield translation
    finally:
        workers.release(system)


def _batches(lines: Iterable[str], docs: Iterable[str] | None) -> Iterator[_Batch]:
    def empty(lines_before: int) -> _Batch:
        return _Batch(lines_before, [], None if docs is None else [])

    batch = empty(0)
    for lines_before, (line, doc) in enumerate(zip(lines, repeat("")) if docs is None else with_ids(lines, docs)):
        if len(batch.lines) >= BATCH_LINES and not (batch.docs and batch.docs[-1] == doc):
            yield batch
            batch = empty(lines_before)
        batch.lines.append(line)
        if batch.docs is not None:
            batch.docs.append(doc)
    if batch.lines:
        yield batch


def _translate_batch(system: Resident[System], batch: _Batch) -> list[tuple[Translation, UserError | None]]:
    errors: list[UserError] = []
    translations = list(system.get().translate_many(batch.lines, errors.append, batch.docs))
    located = {error.line: UserError(error.message, line=batch.lines_before + (error.line or 0)) for error in errors}
    return [(translation, located.get(number)) for number, translation in enumerate(translations, 1)]
