"""A moses.ini and the flags that override it, as lines of text that remember where they came from."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from moses_wrappers.errors import UnsupportedError, UserError
from moses_wrappers.files import clean_lines, open_bytes
from moses_wrappers.flags import parse_arguments
from moses_wrappers.scores import number_or_nan

MAX_INI_BYTES = 1 << 24
MAX_INTEGER = 2**31 - 1
MAX_FLOAT = 3.4e38  # Moses's numbers have 32 bits
BOOLEANS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(("false", "no", "n", "0"), False)


@dataclass(frozen=True)
class Value:
    """A line of an ini, an argument of a flag, or a part of either."""

    text: str
    origin: str  # the ini's path, or the flag
    line: int | None = None

    def error(self, message: str) -> UserError:
        return UserError(message, self.origin, self.line)

    def unsupported(self, feature: str) -> UnsupportedError:
        return UnsupportedError(feature, self.origin, self.line)

    def with_text(self, text: str) -> Self:
        return replace(self, text=text)

    def split(self, separator: str | None = None) -> list[Self]:
        return [self.with_text(part) for part in self.text.split(separator)]

    def fields(self, form: str) -> list[Self]:
        """The words of a line that must have as many as `form`, which names them."""
        if len(parts := self.split()) != len(form.split()):
            raise self.error(f"expected '{form}', found '{self.text}'")
        return parts

    def integer(self, least: int = 0, most: int = MAX_INTEGER) -> int:
        try:
            number = int(self.text)
        except ValueError:
            raise self.error(f"expected a whole number, found '{self.text}'") from None
        if not least <= number <= most:
            raise self.error(f"expected a number from {least} to {most}, found {number}")
        return number

    def real(self, least: float = -MAX_FLOAT, most: float = MAX_FLOAT) -> float:
        if math.isnan(number := number_or_nan(self.text)):
            raise self.error(f"expected a number, found '{self.text}'")
        if not least <= number <= most:
            raise self.error(f"expected a number from {least:g} to {most:g}, found {self.text}")
        return number

    def boolean(self) -> bool:
        if self.text.lower() not in BOOLEANS:
            raise self.error(f"expected true or false, found '{self.text}'")
        return BOOLEANS[self.text.lower()]

    def choice(self, choices: Collection[str]) -> str:
        if self.text not in choices:
            raise self.error(f"expected one of {', '.join(choices)}, found '{self.text}'")
        return self.text


@dataclass
class Settings:
    """The lines of each section. A flag is a section, and may have no line."""

    ini: Path
    sections: dict[str, list[Value]] = field(default_factory=dict)
    headers: dict[str, Value] = field(default_factory=dict)  # where each section is named: `[name]` or `-name`

    def lines(self, name: str) -> list[Value]:
        return self.sections.get(name, [])

    def given(self, name: str) -> Value | None:
        """The first line of a section that needs one, if the section is there."""
        if name not in self.sections:
            return None
        if not self.sections[name]:
            raise UserError(f"-{name} needs a value")
        return self.sections[name][0]

    def value(self, name: str, default: object) -> Value:
        return self.given(name) or Value(str(default), f"-{name}")

    def switch(self, name: str, default: bool = False) -> bool:
        if lines := self.lines(name):
            return lines[0].boolean()
        return default or name in self.sections

    def add(self, header: Value, name: str, line: Value) -> None:
        self.headers.setdefault(name, header)
        self.sections.setdefault(name, []).append(line)


def read_text(path: Path) -> str:
    """A configuration file, plain or gzipped. Bytes that are not UTF-8 survive, as they may in a path or a comment."""
    with open_bytes(path, path) as file:
        data = file.read(MAX_INI_BYTES)
    if len(data) == MAX_INI_BYTES or b"\0" in data:
        raise UserError(f"not a Moses configuration, which is UTF-8 text of under {MAX_INI_BYTES >> 20} MB", path)
    return clean_lines(data.decode(errors="surrogateescape"))


def parse_ini(text: str, ini: Path) -> Settings:
    if "\r" in text.strip() and "\n" not in text:
        raise UserError("its lines end in a bare carriage return; save it with LF or CRLF line ends", ini)
    settings = Settings(ini)
    header = None
    for number, raw in enumerate(text.split("\n"), 1):
        line = Value(raw.partition("#")[0].strip(), str(ini), number)
        if line.text.startswith("["):
            if "]" not in line.text:
                raise line.error(f"the section name '{line.text}' lacks its closing bracket")
            header = line.with_text(line.text[: line.text.index("]") + 1])
        elif line.text:
            if header is None:
                raise line.error("text before the first [section]; is this a moses.ini?")
            settings.add(header, header.text[1:-1], line)
    return settings


def read_settings(arguments: Sequence[str]) -> Settings:
    """Read the ini that the arguments name, and let the k-th value of a flag replace the k-th line of its section."""
    flags = parse_arguments(arguments)
    paths = dict(flags).get("config", [])
    if len(paths) != 1:
        raise UserError("name one configuration with -f FILE; the text to translate comes on stdin or with -i FILE")
    ini = Path(paths[0])
    settings = parse_ini(read_text(ini), ini)
    for name, values in flags:
        flag = f"-{name}"
        settings.headers.setdefault(name, Value(flag, "command line"))
        settings.sections.setdefault(name, [])[: len(values)] = [Value(text, flag) for text in values]
    return settings
