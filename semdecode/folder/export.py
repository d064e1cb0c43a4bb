"""A system's models in the form that the real Moses reads."""

import atexit
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from moses_wrappers.config import available_cores, read_config
from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import stored_as
from moses_wrappers.files import original_bytes
from moses_wrappers.ini_writer import edited_ini
from moses_wrappers.model import LexicalReordering, PhraseTable
from semdecode.decoder.tables.export import export_table
from semdecode.decoder.tables.load import load_table
from semdecode.decoder.tables.stored import (
    STEPS,
    Kind,
    is_stored_table,
    map_counts,
    map_table,
    shared_table,
    stored_kind,
)
from semdecode.folder.layout import SystemFolder, named_files
from semdecode.folder.manifest import PART_NAME
from semdecode.folder.parts import INI
from semdecode.storage.atomic import atomic_folder
from semdecode.storage.cache import cached
from semdecode.text.corpus import Corpus, corpus_from_lines
from semdecode.text.lines import Source, read_lines
from semdecode.text.pipeline import load_pipeline

_GLUE = "glue-grammar"  # Moses's own filter leaves a table of this name whole


def export_system(
    system: str | os.PathLike[str],
    out: str | os.PathLike[str],
    path: str = "auto",
    *,
    genre: int | str | None = None,
    only_for: Source | None = None,
    threads: int | None = None,
) -> Path:
    """Write a new folder that holds a path, or a genre of it, as a Moses model, and return its moses.ini.

    With `only_for`, a text as `translate` would take it, the tables keep only the rows that this text can use, and the
    text is saved beside them as the decoder must be given it.
    """
    source, out = SystemFolder(system), Path(out).absolute()
    number = None if genre is None else source.genre_number(genre)
    ini, text_folder = source.ini(source.choose(path), number), source.part("text").folder
    if re.search(r"[\s#]", str(out)):
        raise UserError("a moses.ini cannot name a path with a blank or a #; export to another folder", out)
    lines = None if only_for is None else list(map(load_pipeline(text_folder).prepare, read_lines(only_for)))
    with atomic_folder(out) as fresh:
        _write_model(ini, fresh, out, lines, available_cores() if threads is None else threads)
        for truecaser in text_folder.glob("truecase.*"):
            shutil.copyfile(truecaser, fresh / truecaser.name)
        if lines is not None:
            (fresh / "input.txt").write_bytes("".join(f"{line}\n" for line in lines).encode())
    return out / INI


def staged_for_moses(ini: Path, threads: int, only_for: Sequence[str] | None = None) -> Path:
    """An ini, good until we exit, in which stored tables are text: whole and cached, or cut to these prepared lines."""
    folder = Path(tempfile.mkdtemp(prefix="semdecode-staged-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    text = None if only_for is None else corpus_from_lines(only_for)
    names = file_names(named_files(ini))
    for name, short in names.items():
        file = ini.parent / name
        if not is_stored_table(file):
            for suffix in stored_as(file):
                (folder / f"{short}{suffix}").symlink_to(f"{file}{suffix}")
        elif text is None:
            (folder / f"{short}.gz").symlink_to(_cached_text(file, threads))
        else:
            _write_stored(file, folder / f"{short}.gz", text, threads)
    _write_ini(ini, names, folder, folder)
    return folder / INI


def file_names(names: Sequence[str]) -> dict[str, str]:
    """Distinct names under which to put a model's files in one folder."""
    shorts = [Path(name).name for name in names]
    if len({short.removesuffix(".gz") for short in [*shorts, INI]}) <= len(shorts):
        shorts = [f"{number}-{short}" for number, short in enumerate(shorts)]
    return dict(zip(names, shorts, strict=True))


def copy_model_file(file: Path, copy: Path) -> None:
    """Copy what an ini means by `file`: it may be a folder, or the stem of a gzipped or binary table."""
    for suffix in stored_as(file):
        if Path(f"{file}{suffix}").is_dir():
            shutil.copytree(f"{file}{suffix}", f"{copy}{suffix}", copy_function=shutil.copyfile)
        else:
            shutil.copyfile(f"{file}{suffix}", f"{copy}{suffix}")


def _write_model(ini: Path, folder: Path, place: Path, lines: Sequence[str] | None, threads: int) -> None:
    text = None if lines is None else corpus_from_lines(lines)
    text_tables = {} if lines is None else _text_tables(ini)
    names = file_names(named_files(ini))
    for name, short in names.items():
        file = ini.parent / name
        packed = folder / f"{short.removesuffix('.gz')}.gz"
        if is_stored_table(file):
            _write_stored(file, packed, text, threads)
        elif _GLUE not in short and (form := text_tables.get(_stem(file))):
            export_table(load_table(*form), form[2], packed, None, text, threads)
        else:
            copy_model_file(file, folder / short)
    _write_ini(ini, names, folder, place)


def _text_tables(ini: Path) -> dict[str, tuple[Path, int, Kind]]:
    model = read_config(["-f", str(ini)]).model
    forms: list[tuple[Path, int, Kind]] = [(table.path, table.size, "phrases") for table in model.of_type(PhraseTable)]
    for table in model.of_type(LexicalReordering):
        forms.append((table.path, table.columns, "reordering" if table.has_target else "source-reordering"))
    return {_stem(form[0]): form for form in forms}


def _stem(file: Path) -> str:
    return str(file.resolve()).removesuffix(".gz")


def _write_ini(ini: Path, names: dict[str, str], folder: Path, place: Path) -> None:
    """Name the files that lie in `folder` as they will be called once it is `place`."""

    def relocate(name: str) -> str:
        is_packed = stored_as(folder / names[name]) == [".gz"]
        return f"{place / names[name]}{'.gz' * is_packed}"

    (folder / INI).write_bytes(original_bytes(edited_ini(ini, {}, relocate)))


def _write_stored(table: Path, file: Path, text: Corpus | None, threads: int) -> None:
    export_table(map_table(table), stored_kind(table), file, map_counts(table), text, threads)


def _cached_text(table: Path, threads: int) -> Path:
    """Scores alone do not tell tables apart, so the key also has the names of the part and of the genre."""

    def build(folder: Path) -> None:
        _write_stored(table, folder / "table.gz", None, threads)

    scores = table / f"{STEPS if shared_table(table) else 'scores'}.npy"
    part = next(filter(PART_NAME.fullmatch, reversed(table.resolve().parts)), "")
    return cached(scores, f"moses-text-1 {part} {table.resolve().parent.name}", build) / "table.gz"
