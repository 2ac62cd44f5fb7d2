"""The server on its port, which can be opened to the local network, and closed to it again, while it runs."""

import asyncio
import socket
from contextlib import suppress
from dataclasses import replace

import uvicorn
from starlette.types import ASGIApp

from wyrdlog.app.access.reach import LOOPBACK, Reach
from wyrdlog.refusal import Refusal

MOST_CONNECTIONS = 200


class Listener:
    def __init__(self, reach: Reach) -> None:
        self.reach, self._switching = reach, asyncio.Lock()

    def run(self, application: ASGIApp, opened: socket.socket) -> None:
        """Answer requests until Ctrl-C. There is no access log, because every request's address holds a key."""
        config = uvicorn.Config(
            application, log_level="error", access_log=False, limit_concurrency=MOST_CONNECTIONS, lifespan="off"
        )
        self._server = uvicorn.Server(config)
        with opened, suppress(KeyboardInterrupt):
            self._server.run([opened])

    async def share(self, address: str | None) -> None:
        """Listen on every address, and put this one in links. With None, listen on the loopback alone."""
        async with self._switching:
            if self.reach.is_shared != bool(address):
                await self._listen_again(replace(self.reach, is_shared=bool(address)))
            self.reach.is_shared, self.reach.address = bool(address), address or LOOPBACK
            for connection in list(self._server.server_state.connections):
                if not address and connection.transport.get_extra_info("sockname")[0] != LOOPBACK:
                    connection.shutdown()  # at once, or as soon as the reply that is under way has gone

    async def _listen_again(self, reach: Reach) -> None:
        for server in self._server.servers:
            server.close()  # the connections that it accepted stay open
        try:
            opened = reach.listen()
        except Refusal as refusal:
            await self._server.startup([self.reach.listen()])
            raise Refusal(refusal.cause, "Close the other program that uses it, and try again.") from None
        await self._server.startup([opened])
