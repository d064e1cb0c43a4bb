"""Reading an experiment file, with one message for all that is wrong in it."""

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError

from moses_wrappers.errors import UserError
from semdecode.runs.experiment import Experiment
from semdecode.runs.keys import Places, Section, resolved
from semdecode.text.lines import read_lines
from semdecode.validation import explain

MAX_BYTES = 1 << 16
_MOST_PROBLEMS = 10


class ExperimentFile(NamedTuple):
    path: Path
    experiment: Experiment
    inputs: list[Path]  # every file that it names


def read_experiment(
    path: Path, *, data: str | None = None, out: str | None = None, seed: int | None = None
) -> ExperimentFile:
    """The options replace the keys of those names. Paths in the file start from its folder, and these from ours."""
    name = re.sub(r"[^\w.+-]+", "-", path.stem).lstrip(".+-")[:40] or "experiment"
    keys: dict[str, Any] = {"name": name} | _read_toml(path)
    keys.setdefault("out", str(Path("runs", str(keys["name"])).absolute()))
    keys |= {key: str(Path(value).absolute()) for key, value in {"data": data, "out": out}.items() if value}
    keys |= {} if seed is None else {"seed": seed}
    home = path.absolute().parent
    places = Places(home, _data_folder(home, keys.get("data", "."), path))
    try:
        return ExperimentFile(path, Experiment.model_validate(keys, context=places), list(dict.fromkeys(places.inputs)))
    except ValidationError as found:
        errors = sorted(found.errors(), key=lambda error: error["type"] != "extra_forbidden")  # typos explain the rest
        problems = [explain(error, _keys_at(error["loc"][:-1])) for error in errors[:_MOST_PROBLEMS]]
        heading = [f"has {len(errors)} problems"] * (len(errors) > 1)
        raise UserError("\n  ".join(heading + problems), path) from None


def _read_toml(path: Path) -> dict[str, Any]:
    text = ""
    for line in read_lines(path):
        text += f"{line}\n"
        if len(text) > MAX_BYTES:
            raise UserError(f"is over {MAX_BYTES >> 10} KB, so it is no experiment file; name one in TOML", path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        remedy = 'write key = "value", one to a line, with straight quotes round text and / in paths'
        raise UserError(f"is not valid TOML: {error}; {remedy}", path) from None


def _data_folder(home: Path, name: object, path: Path) -> Path:
    try:
        folder = resolved(home, name)
    except ValueError as error:
        raise UserError(f"data: {error}", path) from None
    if not os.path.isdir(folder):  # noqa: PTH112
        raise UserError(f"data: there is no folder {folder}; correct the key, or give the folder with --data", path)
    return folder


def _keys_at(location: Sequence[str | int]) -> list[str]:
    """The keys of the innermost section on the way to a location."""
    section: type[Section] = Experiment
    for part in location:
        if isinstance(part, str) and part in section.model_fields:
            section = next(_sections_in(section.model_fields[part].annotation), section)
    return list(section.model_fields)


def _sections_in(annotation: Any) -> Iterator[type[Section]]:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation
    for argument in get_args(annotation):
        yield from _sections_in(argument)
