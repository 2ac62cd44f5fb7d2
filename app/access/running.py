"""Whether `open` is already serving something. The system drops a lock when its process ends, however it ends."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from wyrdlog.app.access.private_folder import PrivateFolder


class Running:
    def __init__(self, served: str) -> None:
        self._notes = PrivateFolder(f"serving {served}")
        self.lock = FileLock(self._notes.path / "serving.lock", blocking=False)

    @contextmanager
    def elsewhere(self) -> Iterator[str]:
        """Yield the address of the server that has the lock. If none has, take the lock, and yield nothing.

        Any other process waits for the block to end, so two that start together make one server.
        """
        with self._notes.writing(), FileLock(self._notes.path / "starting.lock"):
            try:
                self.lock.acquire()
                home = ""
            except Timeout:
                home = self._notes.read("home").decode()
            yield home

    def here(self, home: str) -> None:
        self._notes.write("home", home.encode())
