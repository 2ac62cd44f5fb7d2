"""`/api/command` and its kin: a line comes as JSON, is played by `app`, and its reply goes back as JSON."""

from contextlib import suppress
from functools import cached_property, partial

from pydantic import BaseModel, ConfigDict

from wyrdlog.app import as_gm, as_seat, dispatch, gm_requests
from wyrdlog.app.access import request_keys
from wyrdlog.app.access.seats import Seat
from wyrdlog.app.catalogue import is_for_the_terminal
from wyrdlog.app.client import Client
from wyrdlog.app.parsing import completion, flags, lines
from wyrdlog.app.parsing.game_files import no_files_from
from wyrdlog.app.reply import Data, Reply
from wyrdlog.app.text.line import Line, inert
from wyrdlog.app.text.markup import without_commands
from wyrdlog.refusal import Refusal

MOST_COMPLETIONS = 50
TABS = dict.fromkeys(("import", "export", "merge", "backup", "verify"), "Files") | {"seats": "Seats", "serve": "Seats"}
"""Where the page does what these verbs do."""
AFTER_A_SESSION = Line("The Files tab has this session's recap for the players, and a backup to keep.")


class Accepted(BaseModel):
    """A seat's request, and its line as the GM saw it."""

    id: str
    line: str


class SentLine(BaseModel):
    model_config = ConfigDict(extra="forbid")

    line: str
    request_key: str = ""
    head: str = ""
    """The hash of the head as the GM last saw it. If the ledger has moved on, nothing is written."""
    turn: str = ""
    """The turn that the GM means to end. If it is over, nothing is written."""
    tapped: bool = False
    """Whether a control sent the line. If so, its answer does not say what to type."""
    ask: as_seat.Asking = "never"
    """From a seat: when the line is to go to the GM as a request."""
    accept: Accepted | None = None
    """From the GM. `line` is then the request's own, with any answers to its questions after it."""

    @cached_property
    def words(self) -> list[str]:
        return lines.spelled_out(lines.split(self.line))


def obey(client: Client, sent: SentLine) -> Data:
    """Play the GM's line."""
    if sent.accept:
        return _accept(client, sent.accept, sent.line)
    verb, _ = flags.verb_and_rest(sent.words)
    if is_for_the_terminal(verb):
        hint = f"Use the {TABS[verb]} tab." if verb in TABS else "Type it at the GM's own terminal."
        raise Refusal(f"`{verb}` cannot be used from the page.", hint)
    head = as_gm.head_of(client)  # taken first: a preview must never vouch for a write that it did not see
    with no_files_from("the page"):
        play = partial(as_gm.play, client, sent.words, sent.line, sent.request_key, sent.head, sent.turn)
        data = dispatch.deliver(play, partial(as_json, for_a_tap=sent.tapped))
    return {"head": head} | data


def _accept(client: Client, accepted: Accepted, line: str) -> Data:
    if not f"{line} ".startswith(f"{accepted.line} "):
        raise Refusal("A request is accepted as it was asked.", "Decline it, and record your own line.")
    answers = lines.split(line.removeprefix(accepted.line))
    return dispatch.deliver(lambda: gm_requests.accept(client, accepted.id, answers, accepted.line), as_json)


def obey_a_seat(client: Client, seat: Seat, sent: SentLine) -> Data:
    """Play a seat's line. The head moves with secret entries too, so a seat is neither given it nor able to test it."""
    data = as_json(as_seat.play(client, seat, sent.line, sent.request_key, sent.ask))
    if "request" in data and "repeated" not in data:  # sent again, it must not end a turn that the GM has given back
        gm_requests.accept_if_allowed_in_advance(client, data["request"])
    return data


def recorded(client: Client, request_key: str, seat: Seat | None = None) -> Data:
    """The reply to the line that was sent under a request key, if it was written. Nothing is played."""
    if seat:
        reply = as_seat.recorded(client, seat, request_key)
    else:
        number = request_keys.entry_under(client, request_key)
        reply = as_gm.repeated(client, number) if number else None
    return as_json(reply) if reply else {"entry": None}


def completions(client: Client, line: str) -> list[str]:
    """What the last word of the line could be."""
    with suppress(Refusal):
        words = lines.split(line)
        typed = words.pop() if words and not line[-1].isspace() else ""
        offers = completion.complete(client, lines.spelled_out(words), typed)
        return [offer.word for offer in offers if offer.word][:MOST_COMPLETIONS]
    return []


def as_json(reply: Reply, for_a_tap: bool = False) -> Data:
    """A reply's `--json` object, with its text under `lines`."""

    def text_of(line: Line) -> str:
        if line.role != "advice":
            return line.text
        return without_commands(line.on_the_web) if for_a_tap else line.on_the_web

    data = reply.data()
    told = [
        {"lead": inert(line.lead), "text": inert(text), "tone": line.tone}
        for line in [*reply.lines(), *([AFTER_A_SESSION] if "seal" in data else [])]
        if (text := text_of(line)) or not line.text
    ]
    return data | {"lines": told}
