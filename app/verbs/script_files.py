"""The lines of a script, and refusals that say which line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wyrdlog.app import files
from wyrdlog.app.parsing import lines
from wyrdlog.refusal import Refusal

LARGEST_SCRIPT = 100 * 2**20
LONGEST_LINE = 2**20
"""Only a comment can be this long. A command has a far lower limit of its own."""


class Script:
    def __init__(self, file: str) -> None:
        self.file = file

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """Each command, with the number of its line."""
        for number, line in files.read_lines(Path(self.file), LONGEST_LINE, "Playing", LARGEST_SCRIPT):
            if not lines.is_blank(line):
                yield number, line.removesuffix("\n")

    def where(self, number: int) -> str:
        return f"{self.file}, line {number}"

    @contextmanager
    def naming_line(self, number: int) -> Iterator[None]:
        """Put the file's name and the line's number in front of any refusal in this block."""
        try:
            yield
        except Refusal as refusal:
            cause = f"{self.where(number)}: {refusal.cause} Nothing was written."
            raise Refusal(cause, refusal.advice, next=refusal.next) from None
