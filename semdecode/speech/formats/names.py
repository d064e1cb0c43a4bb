"""What the names of files say: their format, their utterance and their order."""

import re
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.speech.formats.options import FORMATS

EXTENSIONS = {
    **{".plf": "plf", ".slf": "slf", ".htk": "slf", ".lat": "kaldi", ".ark": "kaldi"},
    **{".nbest": "pocketsphinx", ".ctm": "ctm", ".jsonl": "jsonl"},
}


def utterance_name(path: Path) -> str:
    return _unzipped(path).stem


def format_of(path: Path) -> str:
    if (found := _named_format(path)) is None:
        raise UserError(f"its name does not tell its format; give --format, one of {', '.join(FORMATS)}", path)
    return found


def files_in(folder: Path, format: str | None) -> list[Path]:
    """The files of one format, by name, with numbers in numeric order."""
    try:
        files = [path for path in folder.iterdir() if path.is_file() and not path.name.startswith(".")]
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}", folder) from None
    formats = sorted({found for path in files if (found := _named_format(path))})
    if format is None and len(formats) > 1:
        raise UserError(f"the folder holds files of the formats {', '.join(formats)}; choose with --format", folder)
    if wanted := format if format in formats else formats[0] if len(formats) == 1 else None:
        files = [path for path in files if _named_format(path) == wanted]
    if not files:
        raise UserError("the folder holds no files", folder)
    return sorted(files, key=lambda path: (re.sub(r"\d+", lambda run: run[0].zfill(20), path.name), path.name))


def _named_format(path: Path) -> str | None:
    return EXTENSIONS.get(_unzipped(path).suffix.lower())


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path
