"""What a verb answers. Only the form that is asked for is ever worked out."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from wyrdlog.app.text.line import Line
from wyrdlog.refusal import Refusal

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
    def untold(cls, error: Exception) -> "Reply":
        """For a write that landed. Whoever took its failed reply for a refusal would do it a second time."""
        warning = f"That was written, but its reply could not be shown: {str(error).rstrip('.')}."
        return cls.of({"written": True, "warning": warning}, Line(warning, "warn"))

    @classmethod
    def refusing(cls, refusal: Refusal) -> "Reply":
        data = {"error": refusal.cause, "hint": refusal.hint}
        return cls.of(data, Line(refusal.cause, "harm"), Line(refusal.hint), exit_status=refusal.exit_status)
