"""Replaces a file atomically, so that a power cut leaves the old file or the new one."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def put_in_place(scratch: Path, path: Path) -> None:
    """Rename a finished scratch file to `path`, and sync both it and its folder."""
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
