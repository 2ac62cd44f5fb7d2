"""One line in, its reply out. The GM's desk, the seats and bots all use it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256

from pydantic import BaseModel, ConfigDict

from wyrdlog.app import dispatch
from wyrdlog.app.catalogue import GROUPS, is_for_the_terminal, verb_named
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import completion, grammar, lines
from wyrdlog.app.parsing.commands import parse_command
from wyrdlog.app.parsing.game_files import no_files_from
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text import entries
from wyrdlog.app.text.line import Line, inert
from wyrdlog.app.text.narration import numbered
from wyrdlog.app.verbs.corrections import Undo
from wyrdlog.app.verbs.play import written
from wyrdlog.interfaces.web import questions
from wyrdlog.interfaces.web.refusals import Conflict, Question
from wyrdlog.ledger import receipts
from wyrdlog.ledger.events.corrections import Undid
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Choice
from wyrdlog.rules.corrections import undo
from wyrdlog.rules.dice import DieWanted

DIGEST = 32
MOST_COMPLETIONS = 50


class SentLine(BaseModel):
    model_config = ConfigDict(extra="forbid")

    line: str
    request_key: str = ""
    head: str = ""
    """The ledger as its sender last saw it. If it has moved on, nothing is written."""


def head_of(client: Client) -> str:
    return client.campaign.store.head().hash.hex()


def only_reads(words: list[str]) -> bool:
    return _verb(words) in GROUPS["Reading"]


def obey(client: Client, sent: SentLine) -> Data:
    """The GM's line."""
    words = lines.spelled_out(lines.split(sent.line))
    verb = _verb(words)
    if is_for_the_terminal(verb):
        raise Refusal(f"`{verb}` cannot be used from the page.", "Type it at the GM's own terminal.")

    def run() -> Reply:
        if verb == "undo":
            _ask_before_undoing(client, sent, words)
        return dispatch.run(client, words)

    head = head_of(client)  # taken first: a preview must never vouch for a write that it did not see
    with receipts.awaiting() as receipt, no_files_from("the page"):
        try:
            is_bound = (sent.request_key or sent.head or verb == "undo") and not only_reads(words)
            reply = once(client, sent, run, partial(_repeated, client)) if is_bound else run()
            data = answer(reply)
        except DieWanted as wanted:
            raise Question(wanted.cause, wanted.hint, _asking_for(wanted, client, words)) from None
        except Choice as choice:
            raise Question(choice.cause, choice.hint, {"kind": "choice", "answers": choice.answers}) from None
        except Refusal as refusal:
            if not receipt.has_landed:
                raise
            data = answer(Reply.untold(refusal))
    return {"head": head} | data


def completions(client: Client, line: str) -> list[str]:
    """What the last word of the line could be."""
    with suppress(Refusal):
        words = lines.split(line)
        typed = words.pop() if words and not line[-1].isspace() else ""
        offers = completion.complete(client, lines.spelled_out(words), typed)
        return [offer.word for offer in offers if offer.word][:MOST_COMPLETIONS]
    return []


def answer(reply: Reply) -> Data:
    told = [
        {"lead": inert(line.lead), "text": inert(text), "tone": line.tone}
        for line in reply.lines()
        if (text := line.on_the_web if line.role == "advice" else line.text) or not line.text
    ]
    return reply.data() | {"lines": told}


def once(client: Client, sent: SentLine, run: Callable[[], Reply], repeat: Callable[[int], Reply]) -> Reply:
    """The key is stored in the entry itself, so a retry is safe across restarts and from any server."""
    prefix = _prefix(sent.request_key)
    own_key = prefix + _digest(sent.line) if sent.request_key else ""
    with client.all_or_nothing():
        for key, number in client.campaign.store.keyed_under(prefix) if own_key else ():
            if key != own_key:
                raise Conflict(f"That request key was used for another line, in entry {number}.", "Use a new key.")
            return repeat(number)
        if sent.head and sent.head != head_of(client):
            raise Conflict("Something has been recorded since, so nothing was written.", "Look again, then confirm.")
        client.request_key = own_key
        try:
            return run()
        finally:
            client.request_key = ""


def recorded(client: Client, request_key: str, repeat: Callable[[Client, int], Reply] | None = None) -> Data:
    """The entry that was written under a request key, for a sender who lost the reply. Nothing is played."""
    found = client.campaign.store.keyed_under(_prefix(request_key))
    return answer((repeat or _repeated)(client, found[0][1])) if found else {"entry": None}


def _repeated(client: Client, number: int) -> Reply:
    entry, view = client.campaign.store.entry(number), client.campaign.view()
    if entry.corrects:
        told = [Line(entries.correction_text(entry, in_brief=True), "title")]
    else:
        told = list(entries.body(view, view.replayed(number), entries.LINES_IN_A_LOG))
    return Reply.of(written(entry) | {"repeated": True, "head": head_of(client)}, *numbered(number, told))


def _asking_for(wanted: DieWanted, client: Client, words: list[str]) -> Data:
    """The die of a correction is for the GM alone, who previews it."""
    verb, campaign = _verb(words), client.campaign
    if verb_named(verb).home:
        return questions.of_a_die(wanted)
    command, _ = parse_command(verb, _after_the_verb(words), campaign.state, campaign.history)
    return questions.of_a_die_in_play(wanted, command, campaign.state)


def _ask_before_undoing(client: Client, sent: SentLine, words: list[str]) -> None:
    rest = _after_the_verb(words)
    if {"--help", "-h"} & set(rest):
        return
    request = grammar.parse("undo", rest, Undo)
    if request.numbers or request.dry_run:
        return
    step = undo.undo(client.campaign.history)[0]
    assert isinstance(step, Undid)
    write = client.campaign.store.entry(step.entry)
    is_confirmed = write.corrects and sent.head  # a bare undo is exact, where `undo N` plays things again
    if write.author != (request.by or client.author) and not is_confirmed:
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
