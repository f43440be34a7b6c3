"""Failures that a user can act on. The command line prints them without a traceback."""


class SportlakeError(Exception):
    """Something failed, and the message says what to do about it."""


class UsageError(SportlakeError):
    """The call names something that does not exist or cannot be combined."""


class InputError(SportlakeError):
    """A raw file cannot be read."""

    def __init__(self, file: str, line: int | None, reason: str) -> None:
        super().__init__(file, line, reason)
        self.file, self.line, self.reason = file, line, reason

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.reason}"


def unknown(kind: str, name: str, choices: "list[str]") -> UsageError:
    """The error for a name that is not among `choices`, with the nearest ones."""
    from difflib import get_close_matches

    if near := get_close_matches(name.lower(), choices):
        return UsageError(f"There is no {kind} '{name}'. Did you mean {' or '.join(near)}?")
    return UsageError(f"There is no {kind} '{name}'. Choose from: {', '.join(sorted(choices))}.")
