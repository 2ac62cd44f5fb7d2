"""Where a server can be reached: its port, and whether the local network may connect."""

import os
import socket
from contextlib import suppress
from dataclasses import dataclass

from wyrdlog.refusal import Refusal

LOOPBACK = "127.0.0.1"
FIRST_PORT = 8773
PORTS_TRIED = 20
LAST_PORT = 65535


@dataclass
class Reach:
    port: int
    is_shared: bool = False
    address: str = LOOPBACK
    """The address that links are given."""

    @property
    def home(self) -> str:
        return f"http://{self.address}:{self.port}/"

    def listen(self) -> socket.socket:
        """Open the port. If it was 0, it becomes the one that the system chose."""
        try:
            listener = socket.create_server(("" if self.is_shared else LOOPBACK, self.port))
        except OSError as error:
            why = str(error.strerror).partition(" (while")[0]
            raise Refusal(f"Port {self.port} cannot be used: {why}.", "Choose another with --port N.") from None
        # Each connection inherits this. asyncio sets it only on its own sockets, and without it a reply waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        return listener

    def listen_nearby(self) -> socket.socket:
        """Open the port, or else the next that is free."""
        for port in range(self.port, min(self.port + PORTS_TRIED, LAST_PORT + 1)):
            self.port = port
            with suppress(OSError, Refusal):
                _bind_every_address(port)
                return self.listen()
        self.port = 0
        return self.listen()


def _bind_every_address(port: int) -> None:
    """Fail if a port could not be shared. Windows and macOS would give us the loopback of another program's port."""
    with socket.socket() as trial:  # it never listens, so no one can connect and no firewall asks
        trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        trial.bind(("", port))
