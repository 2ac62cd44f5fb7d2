"""A real PostgreSQL server in a temporary folder, reached only through a socket in that folder."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def binaries():
    """The folder that holds `initdb`, or None."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class Server:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="wyrdlog-pg-"))
        self.numbers = count()
        if AS_ROOT:  # PostgreSQL will not run as root
            shutil.chown(self.folder, "postgres")
        self.run("initdb", "--no-sync", "--auth=trust", "--encoding=UTF8", "--locale=C", "--username=gm")
        self.start()

    def run(self, program, *arguments):
        command = [binaries() / program, "--pgdata", self.folder / "data", *arguments]
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder, user="postgres" if AS_ROOT else None)

    def start(self):
        options = f"-c listen_addresses='' -k {self.folder}"
        self.run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "-o", options)

    def stop(self, mode="immediate"):
        self.run("pg_ctl", "stop", "--wait", "--mode", mode)

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)

    def new_database(self):
        """The URL of an empty database."""
        import psycopg

        name = f"ledger{next(self.numbers)}"
        with psycopg.connect(host=str(self.folder), user="gm", dbname="postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"postgresql://gm@/{name}?host={self.folder}"
