"""One line of words in, one reply out. Every interface goes through here."""

from collections.abc import Sequence

from wyrdlog.app import corruption
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags, grammar, last
from wyrdlog.app.parsing.forms import ReadRequest, request_type
from wyrdlog.app.parsing.limits import checked
from wyrdlog.app.reply import Reply
from wyrdlog.refusal import BadUsage


def run(client: Client, words: Sequence[str]) -> Reply:
    return corruption.explained(lambda: _answer(client, words), client.store_if_open)


def _answer(client: Client, words: Sequence[str]) -> Reply:
    words = checked(flags.without_json(words))
    if not words:
        raise BadUsage("There is no verb on that line.", "`help` lists them.")
    verb, *rest = words
    verb = verb.lower()
    if verb in ("help", "--help") or {"--help", "-h"} & set(flags.before_plain_text(words)):
        from wyrdlog.app.parsing.help import help_for

        return help_for(rest[0].lower() if verb == "help" and rest else verb, client)
    request = request_type(verb, rest)
    if request is None:
        from wyrdlog.app.verbs.play import play

        return play(client, verb, rest)
    form = grammar.parse(verb, rest, request)
    for_players = isinstance(form, ReadRequest) and form.players
    return last.resolved(form, lambda: client.campaign.history, for_players, taken_back=verb == "redo").run(client)
