"""The one error that users can mend themselves."""

from os import PathLike


class InputError(Exception):
    """Bad input: its cause and, where known, the file and the line. The command line exits with status 2."""

    def __init__(self, cause: str, source: str | PathLike[str] | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause, self.source, self.line = cause, source, line

    def __str__(self) -> str:
        if self.source is None:
            return self.cause
        return f"{self.source}{f', line {self.line}' if self.line else ''}: {self.cause}"
