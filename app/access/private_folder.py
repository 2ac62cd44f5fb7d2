"""A folder in the GM's configuration, for what must outlast the server and stay out of the ledger."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import mkstemp

import click

from wyrdlog.app.files import put_in_place
from wyrdlog.refusal import Refusal


class PrivateFolder:
    """The folder for one subject, such as a campaign's uid. Only its owner can read it."""

    def __init__(self, subject: str) -> None:
        self.path = Path(click.get_app_dir("wyrdlog"), "keys", digest_of(subject))

    def read(self, name: str) -> bytes:
        """A file's content. One that is missing or unreadable is empty."""
        with suppress(OSError):
            return (self.path / name).read_bytes()
        return b""

    def write(self, name: str, content: bytes) -> None:
        with self.writing():
            descriptor, scratch = mkstemp(dir=self.path)  # which only its owner can read
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
            put_in_place(Path(scratch), self.path / name)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A block that writes in the folder."""
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise Refusal(
                f"The keys cannot be kept in {self.path}: {error.strerror}.", "Make that folder writable."
            ) from None


def digest_of(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:24]
