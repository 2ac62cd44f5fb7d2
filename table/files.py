"""Reading a user's file, and writing one without ever leaving half of it or losing another."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from ledger.backends import File
from ledger.database import Database
from ledger.refusal import Refusal
from projections.progress import tracked

STEP = 2**20
"""Bytes between moves of a progress bar."""


def trouble_with(path: Path, error: OSError) -> Refusal:
    return Refusal(f"{path}: {error.strerror or error}.", "Check the name, the folder's permissions and free space.")


def read_text(path: Path, largest: int) -> str:
    try:
        with path.open("rb") as file:
            data = b"" if path.stat().st_size > largest else file.read(largest + 1)
            is_too_large = len(data) > largest or path.stat().st_size > largest
        text = data.decode("utf-8-sig")
    except OSError as error:
        raise trouble_with(path, error) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(f"{path} is not UTF-8 text (line {line}).", "Save it again as UTF-8.") from None
    if is_too_large:
        raise Refusal(f"{path} is larger than {largest // 2**20} MB.", "Split it into parts.")
    if "\0" in text:
        raise Refusal(f"{path} is not UTF-8 text: it has NUL bytes, as UTF-16 does.", "Save it again as UTF-8.")
    return text


def read_lines(path: Path, longest: int, label: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number, from a file too large to hold."""
    number, read = 0, 0
    try:
        with path.open(encoding="utf-8-sig") as file:
            for end in tracked([*range(STEP, path.stat().st_size, STEP), inf], label):
                while read <= end and (line := file.readline(longest)):
                    number, read = number + 1, read + len(line)
                    if len(line) == longest:
                        raise Refusal(f"{path}, line {number}, is over {longest // 2**20} MB.", "Check the file.")
                    if not line.isspace():
                        yield number, line
    except OSError as error:
        raise trouble_with(path, error) from None
    except UnicodeDecodeError:
        raise Refusal(f"{path} is not UTF-8 text.", "Save it again as UTF-8.") from None


@contextmanager
def writing(path: Path, force: bool, ledger: Database) -> Iterator[Path]:
    """Gives a scratch file beside `path`, which takes its name only once it is whole and on the disk."""
    try:
        _refuse_to_overwrite(path, force, ledger)
        with TemporaryDirectory(dir=path.parent, prefix=".wyrdlog-") as folder:
            scratch = Path(folder, path.name)
            try:
                yield scratch
            except Refusal as refusal:
                refusal.cause = refusal.cause.replace(str(scratch), str(path))
                raise
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            _refuse_to_overwrite(path, force, ledger)
            scratch.replace(path)
    except OSError as error:
        raise trouble_with(path, error) from None


def _refuse_to_overwrite(path: Path, force: bool, ledger: Database) -> None:
    if isinstance(ledger.backend, File):
        own = ledger.backend.path.resolve()
        if (path.exists() and path.samefile(own)) or path.resolve() == own.with_name(f"{own.name}-journal"):
            raise Refusal(f"{path} is the ledger itself, and nothing ever overwrites that.", "Choose another name.")
    if os.path.lexists(path) and not force:
        raise Refusal(f"{path} is already there.", "Choose another name, or add --force to replace it.")
