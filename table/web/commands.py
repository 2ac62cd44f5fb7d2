"""One line in, its reply out. The GM's desk, the seats and bots all use it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256

from pydantic import BaseModel, ConfigDict

from wyrdlog.ledger import receipts
from wyrdlog.ledger.events.history import Undid
from wyrdlog.ledger.refusal import Refusal
from wyrdlog.rules.command import Choice
from wyrdlog.rules.corrections import undo
from wyrdlog.rules.dice import DieWanted
from wyrdlog.table import dispatch
from wyrdlog.table.catalogue import GROUPS, verb_named
from wyrdlog.table.reply import Data, Reply
from wyrdlog.table.table import Table
from wyrdlog.table.text import Line, inert
from wyrdlog.table.verbs.corrections import Undo
from wyrdlog.table.verbs.play import written
from wyrdlog.table.views import entries
from wyrdlog.table.views.narration import numbered
from wyrdlog.table.web import questions, wording
from wyrdlog.table.web.refusals import Conflict, Question
from wyrdlog.table.words import completion, grammar, lines
from wyrdlog.table.words.commands import parse_command
from wyrdlog.table.words.game_files import no_files_from

DIGEST = 32
MOST_COMPLETIONS = 50


class SentLine(BaseModel):
    model_config = ConfigDict(extra="forbid")

    line: str
    request_key: str = ""
    head: str = ""
    """The ledger as its sender last saw it. If it has moved on, nothing is written."""


def head_of(table: Table) -> str:
    return table.campaign.store.head().hash.hex()


def only_reads(words: list[str]) -> bool:
    return _verb(words) in GROUPS["Reading"]


def obey(table: Table, sent: SentLine) -> Data:
    """The GM's line."""
    words = lines.spelled_out(lines.split(sent.line))
    verb = _verb(words)
    if wording.is_for_the_terminal(verb):
        raise Refusal(f"`{verb}` cannot be used from the page.", "Type it at the GM's own terminal.")

    def run() -> Reply:
        if verb == "undo":
            _ask_before_undoing(table, sent, words)
        return dispatch.run(table, words)

    head = head_of(table)  # taken first: a preview must never vouch for a write that it did not see
    with receipts.awaiting() as receipt, no_files_from("the page"):
        try:
            is_bound = (sent.request_key or sent.head or verb == "undo") and not only_reads(words)
            reply = once(table, sent, run, partial(_repeated, table)) if is_bound else run()
            data = answer(reply)
        except DieWanted as wanted:
            raise Question(wanted.cause, wanted.hint, _asking_for(wanted, table, words)) from None
        except Choice as choice:
            raise Question(choice.cause, choice.hint, {"kind": "choice", "answers": choice.answers}) from None
        except Refusal as refusal:
            if not receipt.has_landed:
                raise
            data = answer(Reply.untold(refusal))
    return {"head": head} | data


def completions(table: Table, line: str) -> list[str]:
    """What the last word of the line could be."""
    with suppress(Refusal):
        words = lines.split(line)
        typed = words.pop() if words and not line[-1].isspace() else ""
        offers = completion.complete(table, lines.spelled_out(words), typed)
        return [offer.word for offer in offers if offer.word][:MOST_COMPLETIONS]
    return []


def answer(reply: Reply) -> Data:
    told = [
        {"lead": inert(line.lead), "text": inert(text), "tone": line.tone}
        for line in reply.lines()
        if (text := wording.on_the_page(line)) or not line.text
    ]
    return reply.data() | {"lines": told}


def once(table: Table, sent: SentLine, run: Callable[[], Reply], repeat: Callable[[int], Reply]) -> Reply:
    """The key is stored in the entry itself, so a retry is safe across restarts and from any server."""
    prefix = _prefix(sent.request_key)
    own_key = prefix + _digest(sent.line) if sent.request_key else ""
    with table.all_or_nothing():
        for key, number in table.campaign.store.keyed_under(prefix) if own_key else ():
            if key != own_key:
                raise Conflict(f"That request key was used for another line, in entry {number}.", "Use a new key.")
            return repeat(number)
        if sent.head and sent.head != head_of(table):
            raise Conflict("Something has been recorded since, so nothing was written.", "Look again, then confirm.")
        table.request_key = own_key
        try:
            return run()
        finally:
            table.request_key = ""


def recorded(table: Table, request_key: str, repeat: Callable[[Table, int], Reply] | None = None) -> Data:
    """The entry that was written under a request key, for a sender who lost the reply. Nothing is played."""
    found = table.campaign.store.keyed_under(_prefix(request_key))
    return answer((repeat or _repeated)(table, found[0][1])) if found else {"entry": None}


def _repeated(table: Table, number: int) -> Reply:
    entry, journal = table.campaign.store.entry(number), table.campaign.journal()
    if entry.corrects:
        told = [Line(entries.correction_text(entry, in_brief=True), "title")]
    else:
        told = list(entries.body(journal, journal.passage(number), entries.LINES_IN_A_LOG))
    return Reply.of(written(entry) | {"repeated": True, "head": head_of(table)}, *numbered(number, told))


def _asking_for(wanted: DieWanted, table: Table, words: list[str]) -> Data:
    """The die of a correction is for the GM alone, who previews it."""
    verb, campaign = _verb(words), table.campaign
    if verb_named(verb).home:
        return questions.of_a_die(wanted)
    command, _ = parse_command(verb, _after_the_verb(words), campaign.state, campaign.story)
    return questions.of_a_die_in_play(wanted, command, campaign.state)


def _ask_before_undoing(table: Table, sent: SentLine, words: list[str]) -> None:
    rest = _after_the_verb(words)
    if {"--help", "-h"} & set(rest):
        return
    request = grammar.parse("undo", rest, Undo)
    if request.numbers or request.dry_run:
        return
    step = undo.undo(table.campaign.story)[0]
    assert isinstance(step, Undid)
    write = table.campaign.store.entry(step.entry)
    is_confirmed = write.corrects and sent.head  # a bare undo is exact, where `undo N` plays things again
    if write.author != (request.by or table.author) and not is_confirmed:
        line = f"undo {write.number}"
        way = "Preview it with `undo --dry-run`, and confirm that" if write.corrects else f"Use `{line}`"
        raise Question(
            f"Entry {write.number} was written by {write.author}. Undo it?",
            f"{way} if you mean to.",
            {"kind": "undo", "entry": write.number, "by": write.author, "line": line},
        )


def _verb(words: list[str]) -> str:
    return next((word.lower() for word in words if word != "--json"), "")


def _after_the_verb(words: list[str]) -> list[str]:
    return [word for word in words if word != "--json"][1:]


def _prefix(request_key: str) -> str:
    return f"request{_digest(request_key)}"


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:DIGEST]
