"""Reports a long job's progress, without the job knowing how it is drawn."""

from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
Watcher = Callable[[Sequence[Any], str], Iterable[Any]]
"""Given a job's steps and its label, it yields the same steps, and draws their progress."""

watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def tracked(steps: Sequence[T], label: str) -> Iterable[T]:
    """A job's steps, shown to the current watcher if there is one."""
    watch = watcher.get()
    return watch(steps, label) if watch else steps
