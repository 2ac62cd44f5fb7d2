"""What a verb answers. Only the form that is asked for is ever worked out."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ledger.refusal import Refusal
from table.text import Line

Data = dict[str, Any]


class Reply(NamedTuple):
    data: Callable[[], Data]
    lines: Callable[[], Iterable[Line]]
    exit_status: int = 0
    afterwards: Callable[[], None] | None = None
    """What goes on once the reply has been shown, such as a server."""

    @classmethod
    def of(cls, data: Data, *lines: Line, exit_status: int = 0) -> "Reply":
        return cls(lambda: data, lambda: lines, exit_status)

    @classmethod
    def refusing(cls, refusal: Refusal) -> "Reply":
        data = {"error": refusal.cause, "hint": refusal.hint}
        return cls.of(data, Line(refusal.cause, "harm"), Line(refusal.hint), exit_status=refusal.exit_status)
