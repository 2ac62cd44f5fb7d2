"""One line of words in, one reply out. Every interface goes through here."""

from collections.abc import Sequence

from wyrdlog.ledger.refusal import BadUsage
from wyrdlog.table import corruption
from wyrdlog.table.reply import Reply
from wyrdlog.table.table import Table
from wyrdlog.table.words import flags, grammar, last
from wyrdlog.table.words.forms import ReadRequest, request_type
from wyrdlog.table.words.limits import checked


def run(table: Table, words: Sequence[str]) -> Reply:
    return corruption.explained(lambda: _answer(table, words), table.store_if_open)


def _answer(table: Table, words: Sequence[str]) -> Reply:
    words = checked(flags.without_json(words))
    if not words:
        raise BadUsage("There is no verb on that line.", "`help` lists them.")
    verb, *rest = words
    verb = verb.lower()
    if verb in ("help", "--help") or {"--help", "-h"} & set(flags.before_plain_text(words)):
        from wyrdlog.table.words.help import help_for

        return help_for(rest[0].lower() if verb == "help" and rest else verb, table)
    request = request_type(verb, rest)
    if request is None:
        from wyrdlog.table.verbs.play import play

        return play(table, verb, rest)
    form = grammar.parse(verb, rest, request)
    for_players = isinstance(form, ReadRequest) and form.players
    return last.resolved(form, lambda: table.campaign.story, for_players, taken_back=verb == "redo").run(table)
