"""A progress bar for whatever turns out to be slow. Quick commands never draw it, or load rich."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from threading import Event, RLock, Thread
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

from wyrdlog.projections import progress

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

PATIENCE_SECONDS = 0.8
FRAME_SECONDS = 0.1


class _Bar:
    def __init__(self) -> None:
        self.lock = RLock()
        self.quiet_since = 0.0
        self.job: tuple[str, int, int] | None = None
        """The job's label, the steps done, and the steps in all."""
        self.drawing: Progress | None = None

    def track(self, steps: Sequence[T], label: str) -> Iterator[T]:
        if self.job:  # a part of a larger job
            yield from steps
            return
        try:
            for done, step in enumerate(steps):
                self.job = label, done, len(steps)
                yield step
        finally:
            self.job = None

    def animate(self, finished: Event) -> None:
        while not finished.wait(FRAME_SECONDS):
            with self.lock:
                if monotonic() - self.quiet_since > PATIENCE_SECONDS:
                    self.draw(*self.job or ("Working", 0, 0))

    def draw(self, label: str, done: int, total: int) -> None:
        from rich.console import Console
        from rich.progress import Progress

        if self.drawing is None:
            self.drawing = Progress(
                console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
            )
            self.drawing.add_task(label, total=None)
            self.drawing.start()
        self.drawing.update(
            self.drawing.task_ids[0], description=label, completed=done, total=total or None, refresh=True
        )


_bar = _Bar()


@contextmanager
def watching() -> Iterator[None]:
    """Draw the bar if the work in this block takes long."""
    if not sys.stderr.isatty():
        yield
        return
    finished, _bar.quiet_since, _bar.job = Event(), monotonic(), None
    animator = Thread(target=_bar.animate, args=[finished], daemon=True)
    watched = progress.watcher.set(_bar.track)
    animator.start()
    try:
        yield
    finally:
        progress.watcher.reset(watched)
        finished.set()
        animator.join()
        with cleared():
            pass


@contextmanager
def cleared() -> Iterator[None]:
    """Take the bar off the screen while this block uses the terminal."""
    with _bar.lock:
        if _bar.drawing:
            _bar.drawing.stop()
            _bar.drawing = None
        yield
        _bar.quiet_since = monotonic()
