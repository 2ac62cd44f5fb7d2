"""The GM's line, from somewhere with no prompt: the web page, or a program. A question comes back as a refusal."""

from collections.abc import Callable

from wyrdlog.app import dice_totals, dispatch, questions, seen_turn
from wyrdlog.app.access import request_keys
from wyrdlog.app.access.request_keys import Conflict
from wyrdlog.app.catalogue import only_reads, verb_named
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import flags, grammar
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.questions import Question
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text import entries
from wyrdlog.app.text.line import Line
from wyrdlog.app.text.narration import numbered
from wyrdlog.app.verbs.corrections import Undo
from wyrdlog.app.verbs.play import written
from wyrdlog.ledger.events.corrections import Undid
from wyrdlog.rules.command import Choice
from wyrdlog.rules.corrections import undo
from wyrdlog.rules.live_dice import DieWanted


def play(client: Client, words: list[str], line: str, request_key: str = "", head: str = "", turn: str = "") -> Reply:
    """Play the words of a line. With `head`, nothing is written unless that is still the hash of the head.

    With `turn`, a mark from `seen_turn`, nothing is written if that turn is over. A question from `next` has the mark
    to send with its answer.
    """
    verb, rest = flags.verb_and_rest(words)

    about_the_turn: Data = {}

    def run() -> Reply:
        if turn or verb == "next":
            seen_turn.refuse_if_over(client.campaign.state, turn)
            about_the_turn["turn"] = seen_turn.mark_of(client.campaign.state)
        if head and head != head_of(client):
            raise Conflict("Something has been recorded since, so nothing was written.", "Look again, then confirm.")
        if verb == "undo":
            _ask_before_undoing_anothers(client, rest, is_previewed=bool(head))
        return dispatch.run(client, words)

    try:
        if only_reads(verb) or not (request_key or head or turn or verb in ("undo", "next")):
            return dispatch.run(client, words)
        return once(client, request_key, line, run)
    except DieWanted as wanted:
        raise Question(wanted.cause, wanted.hint, _die_question(client, wanted, verb, rest) | about_the_turn) from None
    except Choice as choice:
        fields = _choice_question(client, choice, verb, rest) | about_the_turn
        raise Question(choice.cause, choice.hint, fields) from None


def once(client: Client, request_key: str, line: str, run: Callable[[], Reply]) -> Reply:
    """Run a line in one transaction, unless its key has been used: then the reply tells of that entry."""
    return request_keys.once(client, request_key, line, run, lambda number: repeated(client, number))


def head_of(client: Client) -> str:
    return client.campaign.store.head().hash.hex()


def repeated(client: Client, number: int) -> Reply:
    """The reply for a sender who lost the first one."""
    entry, view = client.campaign.store.entry(number), client.campaign.view()
    if entry.corrects:
        told = [Line(entries.correction_text(entry, in_brief=True), "title")]
    else:
        told = list(entries.body(view, view.replayed(number), entries.LINES_IN_A_LOG))
    return Reply.of(written(entry) | {"repeated": True, "head": head_of(client)}, *numbered(number, told))


def _die_question(client: Client, wanted: DieWanted, verb: str, rest: list[str]) -> Data:
    if verb_named(verb).request:  # a correction's die is for the GM alone, who previews it
        return questions.of_a_die(wanted)
    campaign = client.campaign
    command, _ = parse_command(verb, rest, campaign.state, campaign.history)
    total = dice_totals.offer(wanted, command, [verb, *rest], campaign.state)
    return questions.of_a_die_in_play(wanted, command, campaign.state) | ({"total": total} if total else {})


def _choice_question(client: Client, choice: Choice, verb: str, rest: list[str]) -> Data:
    campaign = client.campaign
    if verb_named(verb).request or not choice.about:
        return questions.of_a_choice(choice, campaign.state)
    command, _ = parse_command(verb, rest, campaign.state, campaign.history)
    return questions.of_a_choice_in_play(choice, command, campaign.state)


def _ask_before_undoing_anothers(client: Client, rest: list[str], is_previewed: bool) -> None:
    """With several people writing, a bare `undo` may meet an entry that its sender has not seen."""
    if {"--help", "-h"} & set(rest):
        return
    request = grammar.parse("undo", rest, Undo)
    if request.numbers or request.dry_run:
        return
    step = undo.undo(client.campaign.history)[0]
    assert isinstance(step, Undid)
    write = client.campaign.store.entry(step.entry)
    is_confirmed = write.corrects and is_previewed  # a bare undo is exact, where `undo N` plays things again
    if write.author != (request.by or client.author) and not is_confirmed:
        line = f"undo {write.number}"
        way = "Preview it with `undo --dry-run`, and confirm that" if write.corrects else f"Use `{line}`"
        raise Question(
            f"Entry {write.number} was written by {write.author}. Undo it?",
            f"{way} if you mean to.",
            {"kind": "undo", "entry": write.number, "by": write.author, "line": line},
        )
