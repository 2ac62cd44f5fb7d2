"""Reading a user's file, and writing one without ever leaving half of it or losing another."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path

from wyrdlog.ledger import receipts
from wyrdlog.ledger.backends import File
from wyrdlog.ledger.database import Database
from wyrdlog.projections.progress import tracked
from wyrdlog.refusal import BadUsage, Refusal

LARGEST_UPLOAD = 200 * 2**20
PROGRESS_STEP = 2**15
"""Bytes between moves of a progress bar."""

_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")
"""NUL, which UTF-16 is full of, and what `surrogateescape` makes of a byte that is not UTF-8."""


class NotText(Refusal):
    """The file is not text in the encoding that it was read in."""


def trouble_with(path: Path, error: OSError) -> Refusal:
    return Refusal(f"{path}: {error.strerror or error}.", "Check the name, the folder's permissions and free space.")


def read_text(path: Path, largest: int, encoding: str = "UTF-8") -> str:
    try:
        with path.open("rb") as file:
            if path.stat().st_size > largest or len(data := file.read(largest + 1)) > largest:  # a pipe has no size
                raise _too_large(path, largest)
    except OSError as error:
        raise trouble_with(path, error) from None
    try:
        text = data.decode(encoding).removeprefix("\N{BYTE ORDER MARK}")
    except UnicodeDecodeError as error:
        raise _not_utf8(path, data.count(b"\n", 0, error.start) + 1, encoding) from None
    except LookupError:
        raise BadUsage(f"There is no encoding called '{encoding}'.", "Try windows-1252 or utf-16.") from None
    if "\0" in text:
        raise NotText(f"{path} is not {encoding} text: it has NUL bytes, as UTF-16 does.", "Save it again as UTF-8.")
    return text


def read_lines(path: Path, longest: int, label: str, largest: int | None = None) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number, from a file too large to hold."""
    number, read = 0, 0
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            size = path.stat().st_size
            if largest and size > largest:
                raise _too_large(path, largest)
            for end in tracked([*range(PROGRESS_STEP, size, PROGRESS_STEP), inf], label):
                while read <= end and (line := file.readline(longest)):
                    number, read = number + 1, read + len(line)
                    if _NOT_TEXT.search(line):
                        raise _not_utf8(path, number)
                    if len(line) == longest:
                        raise Refusal(f"{path}, line {number}, is over {longest // 2**20} MB.", "Check the file.")
                    if not line.isspace():
                        yield number, line
    except OSError as error:
        raise trouble_with(path, error) from None


def _not_utf8(path: Path, line: int, encoding: str = "UTF-8") -> Refusal:
    return NotText(f"{path} is not {encoding} text (line {line}).", "Save it again as UTF-8.")


def _too_large(path: Path, largest: int) -> Refusal:
    return Refusal(f"{path} is larger than {largest // 2**20} MB.", "Split it into parts.")


@contextmanager
def writing(path: Path, force: bool, ledger: Database) -> Iterator[Path]:
    """Yield a scratch file beside `path`, which takes its name only once it is whole and on the disk."""
    try:
        _refuse_to_overwrite(path, force, ledger)
        with scratch_folder(path.parent) as folder:
            scratch = Path(folder, path.name)
            try:
                with receipts.awaiting():  # what is written to a scratch ledger has not landed
                    yield scratch
            except Refusal as refusal:
                refusal.cause = refusal.cause.replace(str(scratch), str(path))
                raise
            _refuse_to_overwrite(path, force, ledger)
            put_in_place(scratch, path)
            receipts.mark_landed()
    except OSError as error:
        raise trouble_with(path, error) from None


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder for unfinished files. On Windows, a file moved out of a `TemporaryDirectory` would stay private."""
    folder = parent / f".wyrdlog-{os.urandom(4).hex()}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def unnamed(folder: Path) -> Iterator[None]:
    """Keep a scratch folder out of any refusal, so that a file in it is called by its name alone."""
    try:
        yield
    except Refusal as refusal:
        refusal.cause, refusal.advice, refusal.next = (
            without(folder, text) for text in (refusal.cause, refusal.advice, refusal.next)
        )
        raise


def without(folder: Path, text: str) -> str:
    return text.replace(f"{folder}{os.sep}", "").replace(str(folder), "its folder")


def _refuse_to_overwrite(path: Path, force: bool, ledger: Database) -> None:
    if isinstance(ledger.backend, File):
        own = ledger.backend.path.resolve()
        if (path.exists() and path.samefile(own)) or path.resolve() == own.with_name(f"{own.name}-journal"):
            raise Refusal(f"{path} is the ledger itself, and nothing ever overwrites that.", "Choose another name.")
    if os.path.lexists(path) and not force:
        raise Refusal(f"{path} is already there.", "Choose another name, or add --force to replace it.")


def put_in_place(scratch: Path, path: Path) -> None:
    """Rename a finished scratch file to `path`, so that a power cut leaves the old file or the new one."""
    _sync(scratch, os.O_RDWR)
    scratch.replace(path)
    with suppress(OSError):  # Windows cannot open a folder
        _sync(path.parent, os.O_RDONLY)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":  # where fsync stops at the drive's own cache
            import fcntl

            with suppress(OSError):  # a network share may not offer it
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)
