"""Tells an interface that a line's write was committed, so that a later failure is not reported as a refusal."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Receipt:
    has_landed = False


_current: ContextVar[Receipt] = ContextVar("receipt")


@contextmanager
def awaiting() -> Iterator[Receipt]:
    """A receipt for the writes in this block. They are not marked on the receipt of any block around it."""
    token = _current.set(receipt := Receipt())
    try:
        yield receipt
    finally:
        _current.reset(token)


def mark_landed() -> None:
    """Note on the current receipt, if there is one, that a write was committed."""
    _current.get(Receipt()).has_landed = True
