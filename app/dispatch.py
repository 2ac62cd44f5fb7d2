"""One line of words in, one reply out. Every interface sends the GM's lines here. A seat plays by `as_seat.py`."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from wyrdlog.app import corruption
from wyrdlog.app.catalogue import VERBS
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags, grammar, last
from wyrdlog.app.parsing.forms import ReadRequest, commands_for, refuse_if_unknown, request_type
from wyrdlog.app.parsing.help import games_played, help_for
from wyrdlog.app.parsing.limits import checked
from wyrdlog.app.reply import Reply
from wyrdlog.app.verbs.play import play
from wyrdlog.ledger import receipts
from wyrdlog.refusal import BadUsage

T = TypeVar("T")


def run(client: Client, words: Sequence[str]) -> Reply:
    """Answer a line, or raise a `Refusal`. A verb is either play, which is stored, or a request, which is not."""
    return corruption.explained(lambda: _answer(client, words), client.store_if_open)


def deliver(answer: Callable[[], Reply], tell: Callable[[Reply], T]) -> T:
    """Get a reply and tell it. Once a write has landed, a failure becomes a warning and never a refusal."""
    with receipts.awaiting() as receipt:
        try:
            return tell(answer())
        except Exception as error:
            if not receipt.has_landed:
                raise
            return tell(Reply.untold(error))


def _answer(client: Client, words: Sequence[str]) -> Reply:
    words = checked(flags.without_json(words))
    if not words:
        raise BadUsage("There is no verb on that line.", "`help` lists them.")
    verb, *rest = words
    verb = verb.lower()
    if verb in ("help", "--help") or {"--help", "-h"} & set(flags.before_plain_text(words)):
        return help_for(rest[0].lower() if verb == "help" and rest else verb, client)
    request = request_type(verb, rest)
    if request is None:
        if verb not in VERBS and not commands_for(verb, games_played(client)):
            refuse_if_unknown(verb)  # which loads every game
        return play(client, verb, rest)
    form = grammar.parse(verb, rest, request)
    for_players = isinstance(form, ReadRequest) and form.players
    return last.resolved(form, lambda: client.campaign.history, for_players, taken_back=verb == "redo").run(client)
