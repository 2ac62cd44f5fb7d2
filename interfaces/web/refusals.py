"""The page's own refusals, and any refusal as the page sends it."""

from wyrdlog.app.reply import Data, Reply
from wyrdlog.interfaces.web import wording
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.dice import ExtraFaces


class Forbidden(Refusal):
    pass


class Conflict(Refusal):
    """The request was made for a ledger that is no longer so."""


class NotFound(Refusal):
    pass


class TooFast(Refusal):
    pass


class Question(Refusal):
    """It needs only an answer, which a form can ask for from these fields."""

    def __init__(self, cause: str, hint: str, fields: Data) -> None:
        super().__init__(cause, hint)
        self.fields = fields


_STATUSES = {Forbidden: 403, NotFound: 404, Conflict: 409, TooFast: 429, BadUsage: 400, Refusal: 422}


def status_of(refusal: Refusal) -> int:
    return next(status for kind, status in _STATUSES.items() if isinstance(refusal, kind))


def data_of(refusal: Refusal, has_bar: bool) -> Data:
    data = Reply.refusing(refusal).data()
    if isinstance(refusal, Question):
        return data | {"page_hint": "Answer that, and it goes on.", "question": refusal.fields}
    if isinstance(refusal, ExtraFaces):
        return data | {"page_hint": "Give fewer dice."}
    hint = wording.for_the_bar(refusal.hint) if has_bar else wording.without_commands(refusal.hint)
    return data | {"page_hint": hint or "Nothing was changed."}
