"""How to install an optional library into the environment that wyrdlog is running in."""

import sys
from importlib.util import find_spec
from pathlib import Path

from wyrdlog.wording import quoted


def how_to_install(requirement: str) -> str:
    """A hint with the command. A bare `pip` may belong to another Python, and pipx and uv install none."""
    environment, python = Path(sys.prefix), quoted(sys.executable)
    if (environment / "pipx_metadata.json").is_file():
        return f"Run `pipx inject {quoted(environment.name)} {quoted(requirement)}`."
    if find_spec("pip"):
        return f"Run `{python} -m pip install {quoted(requirement)}`."
    return f"Run `uv pip install --python {python} {quoted(requirement)}`."
