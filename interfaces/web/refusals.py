"""Refusals as HTTP gives them: a status, and a hint that suits a web page."""

from wyrdlog.app.access.permissions import Forbidden
from wyrdlog.app.access.request_keys import Conflict
from wyrdlog.app.catalogue import is_for_the_terminal
from wyrdlog.app.questions import Question
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.markup import without_commands
from wyrdlog.refusal import BadUsage, Refusal, with_command
from wyrdlog.rules.dice import DiceRefusal
from wyrdlog.rules.live_dice import ExtraFaces


class NotFound(Refusal):
    pass


class TooFast(Refusal):
    pass


_STATUSES = {Forbidden: 403, NotFound: 404, Conflict: 409, TooFast: 429, BadUsage: 400, Refusal: 422}


def status_of(refusal: Refusal) -> int:
    return next(status for kind, status in _STATUSES.items() if isinstance(refusal, kind))


def data_of(refusal: Refusal, has_bar: bool) -> Data:
    data = Reply.refusing(refusal).data()
    if isinstance(refusal, Question):
        return data | {"page_hint": "Answer that, and it goes on.", "question": refusal.fields}
    if isinstance(refusal, DiceRefusal):
        data |= {"bad_face": True}
    if isinstance(refusal, ExtraFaces):
        return data | {"page_hint": "Give fewer dice."}
    return data | {"page_hint": hint_on_a_page(refusal, has_bar) or "Nothing was changed."}


def hint_on_a_page(refusal: Refusal, has_bar: bool) -> str:
    """Only the GM has a bar to type a command in. No one needs `log` on a page, which has the story."""
    verb = refusal.next.partition(" ")[0]
    if not has_bar:
        return "" if verb else without_commands(refusal.advice)
    if verb == "log":
        return ""
    return refusal.hint if is_for_the_terminal(verb) else with_command(refusal.advice, refusal.next)
