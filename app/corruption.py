"""Explains an error that comes from a damaged ledger.

Play checks no hashes, so a flipped bit can first show as any error at all. Checking the chain then tells damage
from a bug, and from the work of a later release.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.ledger.store import Store
from wyrdlog.projections.caches import snapshots
from wyrdlog.projections.caches.refresh import check_caches
from wyrdlog.projections.chain import first_fault
from wyrdlog.projections.history import History
from wyrdlog.refusal import Damaged, Unreadable, damaged

SYMPTOMS = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, AssertionError)


def explained(answer: Callable[[], Reply], store: Callable[[], Store | None]) -> Reply:
    """The reply that `answer` gives. If making or showing it fails because the ledger is damaged, a refusal says so."""

    @contextmanager
    def explaining() -> Iterator[None]:
        try:
            yield
        except Damaged:
            raise
        except (*SYMPTOMS, Unreadable) as error:
            if (suspect := store()) and (fault := _first_fault(suspect)):
                raise damaged(fault) from error
            raise

    def lines() -> Iterator[Line]:
        with explaining():
            yield from reply.lines()

    with explaining():
        reply = answer()
    return reply._replace(data=explaining()(reply.data), lines=lines)


def _first_fault(store: Store) -> str | None:
    if fault := first_fault(store):
        return fault
    with suppress(*SYMPTOMS):
        if not snapshots.STATES.is_outdated(store) and check_caches(History.latest(store)) is None:
            return "a cache disagrees with the entries"
    return None
