"""Lets whoever is at the table watch a long job, without the job knowing how it is drawn."""

from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from typing import Protocol, TypeVar

T = TypeVar("T")


class Watcher(Protocol):
    def __call__(self, steps: Sequence[T], label: str) -> Iterable[T]: ...


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def tracked(steps: Sequence[T], label: str) -> Iterable[T]:
    watch = watcher.get()
    return watch(steps, label) if watch else steps
