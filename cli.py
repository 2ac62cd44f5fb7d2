"""The `wyrdlog` process: its streams, its signals and its end. `interfaces/terminal/oneshot.py` reads its arguments."""

import gc
import os
import signal
import sys
from contextlib import suppress
from io import TextIOWrapper
from typing import NoReturn


def run() -> int:
    """Answer `sys.argv`, and return the exit status."""
    from wyrdlog.interfaces.terminal import oneshot  # only once `main` has turned the collector off

    return oneshot.run()


def _prepare_streams() -> None:
    """Make pipes and files UTF-8 whatever the locale, and put the null device in place of any closed stream."""
    for name, mode, errors in (
        ("stdin", "r", "surrogateescape"),
        ("stdout", "w", "replace"),
        ("stderr", "w", "replace"),
    ):
        stream = getattr(sys, name) or open(os.devnull, mode)  # noqa: SIM115, PTH123 - it stays open to the end
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors=errors)
        setattr(sys, name, stream)


def _unwind_when_stopped() -> None:
    """Make a closed window or a `kill` clean up as Ctrl-C does."""
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _stop)


def _stop(number: int, frame: object) -> None:
    """Python drops an exception raised while it compiles a module or runs a finaliser, so this one is repeated."""
    if not isinstance(sys.exc_info()[1], SystemExit):
        signal.signal(signal.SIGALRM, lambda alarm, frame: _stop(number, frame))
        signal.alarm(1)
        sys.exit(128 + number)


def main() -> NoReturn:
    """The entry point."""
    gc.disable()  # collecting during imports is a quarter of a cold start
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # the search for them reads every package
    _prepare_streams()
    _unwind_when_stopped()
    try:
        status = run()
    except SystemExit as stop:  # from a signal, or from click once it has completed a word
        if hasattr(signal, "alarm"):  # the stop was heard
            signal.alarm(0)
        if stop.code:
            raise
        status = 0
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)  # all is written and closed, and tearing the interpreter down would add a fortieth


if __name__ == "__main__":
    main()
