"""The one error that users see: a sentence that names the cause."""


class DenylogError(Exception):
    """Bad usage or unreadable input. The command line prints it and exits with 2."""


class RuleError(DenylogError):
    """A mistake in a rule file, at a line and column that count from 1."""

    def __init__(self, file: str, line: int, column: int, problem: str) -> None:
        super().__init__(f"{file}:{line}:{column}: {problem}")
        self.file, self.line, self.column, self.problem = file, line, column, problem
