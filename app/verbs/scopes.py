"""How far a correction reaches: as it was typed, or as the GM chooses on seeing that it reaches far."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from wyrdlog.app.client import Client
from wyrdlog.app.parsing import moments, values
from wyrdlog.app.text.line import Line
from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Joined
from wyrdlog.projections import versions
from wyrdlog.projections.history import END, History
from wyrdlog.projections.names import NoSuchName, namesakes
from wyrdlog.projections.queries.first_appearance import joined_event
from wyrdlog.projections.queries.moments import last_place_by, of_session, refuse_unless_written
from wyrdlog.refusal import Refusal
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.command import Choice, members
from wyrdlog.rules.corrections.correction import Correction, Scope
from wyrdlog.rules.corrections.edits import Edit
from wyrdlog.rules.corrections.holding import ReachesAHold
from wyrdlog.rules.corrections.undo import entries_of
from wyrdlog.wording import listed, quoted


class ScopeOptions(NamedTuple):
    """`--only`, `--until` and `--lift`, as typed."""

    only: str
    until: str
    lift: tuple[int, ...]

    def with_answers(self, answers: Sequence[str]) -> tuple["ScopeOptions", list[str]]:
        """These options with any more of them among the answers to questions, and the answers that are left."""
        options, rest, words = self, [], iter(answers)
        for word in words:
            if word == "--lift":
                options = options._replace(lift=(*options.lift, int(next(words))))
            elif word in ("--only", "--until"):
                options = (
                    options._replace(only=next(words)) if word == "--only" else options._replace(until=next(words))
                )
            else:
                rest.append(word)
        return options, rest


def resolve(
    campaign: Campaign, edits: Sequence[Edit], options: ScopeOptions, holds: Scope, chosen: Scope | None
) -> Scope:
    """A correction's scope, from its options, the holds that its verb lifts, and any answer to `ask_how_far`."""
    history, (only, until) = campaign.history, (chosen.only, chosen.until) if chosen else (None, 0)
    if options.only:
        only = tuple(sorted({*_ids(campaign, edits, options.only), *_newcomers(campaign, edits)}))
    if options.until and (last := moments.stretch(options.until, history).last) != END:
        until = last_place_by(history, last)
    lifts = (*holds.lifts, *(holder for number in options.lift for holder in holders(history, number)))
    return Scope(only, until, lifts, () if until else holds.restores)


def holders(history: History, number: int) -> tuple[int, ...]:
    """The corrections whose holds `lift N` removes: N itself or, if N is a merge, those that it brought."""
    refuse_unless_written(history, number)
    write = entries_of(history.store.entry(number))
    held = versions.with_holds(history.store, history.head, write.start)
    if found := sorted({holder for version in held for holder in version.holders if holder in write}):
        return tuple(found)
    raise Refusal(
        f"Entry {number} holds no one.",
        "Give the number of a correction made with --only or --until, as `$next` shows it at a hold.",
        next="log",
    )


def ways_past(refusal: ReachesAHold, history: History, scope: Scope) -> Choice:
    """The question for a correction that would change a held part: lift that hold, or stop short of it?"""
    ways = [["--lift", str(refusal.correction)]]
    if 0 < refusal.until <= history.head and not scope.until:
        ways.append(["--until", str(refusal.until)])
    sheets = history.state().characters.among(refusal.only)
    if sheets and len(sheets) == len(refusal.only) and scope.only is None:
        ways.append(["--only", ",".join(who.name for who in sheets)])
    own = listed((f"{option} {quoted(value)}" for option, value in ways[1:]), "or")
    hint = f"Remove that hold with `$next`, or in the same line with {' '.join(ways[0])}."
    cause = f"{refusal.cause} Either that hold is lifted, or this stops short of it." if own else refusal.cause
    return Choice(cause, f"{hint} To leave it, and stop short of it, add {own}." if own else hint, ways, refusal.next)


def _newcomers(campaign: Campaign, edits: Sequence[Edit]) -> list[str]:
    """The characters whom an inserted script adds. They are never held, since its later lines need them."""
    head = campaign.history.head
    inserted = (edit.version for edit in edits if edit.version.place > head)
    return [event.who for version in inserted for event in decode(version.events) if type(event) is Joined]


def _ids(campaign: Campaign, edits: Sequence[Edit], text: str) -> Iterable[str]:
    """The ids for `--only`. A name means whoever had it at the first edit, or else whoever has it now or last did."""
    history, first = campaign.history, min((edit.version.position for edit in edits), default=END)
    before, then = (history.state_before(first), history.state_after(first)) if edits else (campaign.state,) * 2
    for name in text.strip(",").split(",") if values.is_group(text, then) else [text]:
        if values.is_group(name, then):
            found = set()
            for state in (then, campaign.state):
                with suppress(NoSuchName):
                    found.update(members(state, values.names(name, state)))
            yield from found or values.names(name, then)  # which refuses
        elif named := namesakes(name.strip(), before.characters) or namesakes(name.strip(), then.characters):
            yield named[0][1]
        else:
            yield campaign.view().find(name.strip()).id


def is_worth_asking(correction: Correction) -> bool:
    """Whether a correction has no scope, and reaches so far that the GM may want one."""
    has_a_scope = correction.scope.only or correction.scope.until or correction.lifted
    return correction.reaches_far and bool(correction.concerned) and not has_a_scope


def ask_how_far(client: Client, correction: Correction, history: History, report: Iterable[Line]) -> Scope:
    """Show a correction's report, and let the GM choose a scope for it."""
    assert client.ask
    ways = [("Everything: play all of it again", Scope())]
    ids = tuple(sorted(correction.concerned))
    if names := [joined.name for id in ids if (joined := joined_event(history, id))]:
        ways.append((f"Only {listed(names)}: everyone else stays as played", Scope(only=ids)))
    end = of_session(history, correction.session)[1] if correction.session else END
    if end != END and all(version.position <= end for version in correction.edited):
        text = f"Until session {correction.session} ends: after that, all is as played"
        ways.append((text, Scope(until=last_place_by(history, end))))

    numbered = {str(number): way for number, way in enumerate(ways, 1)}
    lines = [*report, *([Line(f"{correction.owed.cause} The rest depends on it.", "warn")] if correction.owed else [])]
    lines += [Line(), *(Line(text, lead=f"  {number}) ") for number, (text, _) in numbered.items())]
    question = f"How far should this reach (1-{len(ways)}, or Enter to cancel)?"
    while (number := client.ask(question, lines)) not in numbered:
        if not number:
            raise Refusal("Cancelled, so nothing is changed.", "--only NAME and --until MOMENT set how far it reaches.")
        lines = []
    return numbered[number][1]
