"""What can go wrong. A file that cannot be read raises an `OSError`, as usual."""


class Error(Exception):
    """The base of this package's errors."""

    def __str__(self) -> str:
        return str(self.args[0])


class InputError(Error, ValueError):
    """A mistake in sentences, a program or a task. The line and the column count from 1."""

    def __init__(
        self, message: str, file: str | None = None, line: int | None = None, column: int | None = None
    ) -> None:
        super().__init__(message, file, line, column)
        self.file = file
        self.line = line
        self.column = column


class NoAnswerError(Error):
    """A chooser's facts leave no answer set. `lines` are those of the statements that clash."""

    def __init__(self, message: str, lines: list[int]) -> None:
        super().__init__(message, lines)
        self.lines = lines


class SolverError(Error):
    """A solver failed, or passed a limit before it had anything to say."""


class InputWarning(UserWarning):
    """Something that has a meaning, but is probably not what was meant."""
