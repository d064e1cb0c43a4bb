"""The kinds of value that the sections of an experiment file are made of."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from moses_wrappers.errors import UserError
from semdecode.storage.sizes import parse_size
from semdecode.text.pipeline import language_code

T = TypeVar("T")

_NAME = re.compile(r"\w[\w.+-]{0,39}")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


@dataclass
class Places:
    """The context of validation: what relative paths start from, and the input files that were met."""

    home: Path  # the folder of the experiment file
    data: Path
    inputs: list[Path] = field(default_factory=list)


def resolved(folder: Path, name: object) -> Path:
    if not isinstance(name, str) or not name.strip() or "\0" in name:
        raise ValueError("should be a path, in quotes")
    return Path(os.path.realpath(folder / os.path.expanduser(name)))  # noqa: PTH111, an unknown ~user stays as it is


def _places(info: ValidationInfo) -> Places:
    assert isinstance(info.context, Places)
    return info.context


def _input_file(name: object, info: ValidationInfo) -> Path:
    places = _places(info)
    path = resolved(places.data, name)
    if not os.path.isfile(path):  # noqa: PTH113, which unlike Path.is_file takes names that are too long
        raise ValueError(f"there is no file {path}; correct the name, or give its folder as `data` or with --data")
    places.inputs.append(path)
    return path


def _name(text: str) -> str:
    if not _NAME.fullmatch(text):
        remedy = "use up to 40 letters, digits, dots or hyphens, and no blank"
        raise ValueError(f"{text!r:.60} cannot name a folder; {remedy}")
    return text


def _language(tag: str) -> str:
    try:
        language_code(tag)
    except UserError as error:
        raise ValueError(error.message) from None
    return tag


def _size(text: object) -> int:
    try:
        return parse_size(str(text), "the value")
    except UserError as error:
        raise ValueError(error.message) from None


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


def _distinct(values: list[T]) -> list[T]:
    return list(dict.fromkeys(values))


InputFile = Annotated[Path, BeforeValidator(_input_file)]  # relative to the data folder; its hash is recorded
Folder = Annotated[Path, BeforeValidator(lambda name, info: resolved(_places(info).home, name))]
Name = Annotated[str, AfterValidator(_name)]
Language = Annotated[str, AfterValidator(_language)]
Size = Annotated[int, BeforeValidator(_size)]
Several = Annotated[list[T], BeforeValidator(_listed)]  # one item may stand for a list
Choices = Annotated[list[T], Field(min_length=1), BeforeValidator(_listed), AfterValidator(_distinct)]
