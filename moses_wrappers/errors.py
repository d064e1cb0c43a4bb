"""The errors that a user can mend. The command prints them as one line, without a traceback."""

from os import PathLike


class UserError(Exception):
    """Bad input or a failed outside program. The message gives the cause, then the remedy."""

    def __init__(self, message: str, file: str | PathLike[str] | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        if self.file is None:
            return self.message if self.line is None else f"line {self.line}: {self.message}"
        return f"{self.file}: {self.message}" if self.line is None else f"{self.file}:{self.line}: {self.message}"


class UnsupportedError(UserError):
    """A valid Moses model or option that only the real Moses can run."""

    def __init__(self, feature: str, file: str | PathLike[str] | None = None, line: int | None = None) -> None:
        remedy = "to decode with a real Moses binary, add --moses PATH"
        super().__init__(f"semdecode's decoder does not support {feature}; {remedy}", file, line)
