"""What a verb answers: its JSON and its text, each worked out only if it is asked for."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from wyrdlog.app.text.line import Line
from wyrdlog.refusal import Refusal

Data = dict[str, Any]


class Reply(NamedTuple):
    data: Callable[[], Data]
    lines: Callable[[], Iterable[Line]]
    exit_status: int = 0
    to_serve: Any = None
    """Only from `serve`: the `Listening` port that the terminal is to serve once the reply has been shown."""

    @classmethod
    def of(cls, data: Data, *lines: Line, exit_status: int = 0) -> "Reply":
        return cls(lambda: data, lambda: lines, exit_status)

    @classmethod
    def untold(cls, error: Exception) -> "Reply":
        """The reply to a write that landed but could not be told. A refusal would lead the sender to repeat it."""
        warning = f"That was written, but its reply could not be shown: {str(error).rstrip('.')}."
        return cls.of({"written": True, "warning": warning}, Line(warning, "warn"))

    @classmethod
    def refusing(cls, refusal: Refusal) -> "Reply":
        data = {"error": refusal.cause, "hint": refusal.hint}
        return cls.of(data, Line(refusal.cause, "harm"), Line(refusal.hint), exit_status=refusal.exit_status)
