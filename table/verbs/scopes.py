"""How far a correction reaches: as it was typed, or as the GM chooses on seeing that it reaches far."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from wyrdlog.ledger.events.codec import decode
from wyrdlog.ledger.events.core import Joined
from wyrdlog.ledger.refusal import Refusal
from wyrdlog.ledger.wording import listed, quoted
from wyrdlog.projections import versions
from wyrdlog.projections.names import NoSuchName, namesakes
from wyrdlog.projections.readers.joining import joining
from wyrdlog.projections.readers.moments import last_place_by, of_session, refuse_unless_written
from wyrdlog.projections.story import END, Story
from wyrdlog.rules.campaign import Campaign
from wyrdlog.rules.command import Choice, members
from wyrdlog.rules.corrections.correction import Correction, Scope
from wyrdlog.rules.corrections.holding import ReachesAHold
from wyrdlog.rules.corrections.rulings import Ruling
from wyrdlog.rules.corrections.undo import entries_of
from wyrdlog.table.table import Table
from wyrdlog.table.text import Line
from wyrdlog.table.words import moments, values


class Reach(NamedTuple):
    """`--only`, `--until` and `--lift`, as typed."""

    only: str
    until: str
    lift: tuple[int, ...]

    def answered(self, answers: Sequence[str]) -> tuple["Reach", list[str]]:
        """With any of those options that are among the answers to questions. The rest are for the command."""
        reach, rest, words = self, [], iter(answers)
        for word in words:
            if word == "--lift":
                reach = reach._replace(lift=(*reach.lift, int(next(words))))
            elif word in ("--only", "--until"):
                reach = reach._replace(only=next(words)) if word == "--only" else reach._replace(until=next(words))
            else:
                rest.append(word)
        return reach, rest


def typed(campaign: Campaign, rulings: Sequence[Ruling], reach: Reach, holds: Scope, chosen: Scope | None) -> Scope:
    story, (only, until) = campaign.story, (chosen.only, chosen.until) if chosen else (None, 0)
    if reach.only:
        only = tuple(sorted({*_ids(campaign, rulings, reach.only), *_newcomers(campaign, rulings)}))
    if reach.until and (last := moments.stretch(reach.until, story).last) != END:
        until = last_place_by(story, last)
    lifts = (*holds.lifts, *(holder for number in reach.lift for holder in holders(story, number)))
    return Scope(only, until, lifts, () if until else holds.restores)


def holders(story: Story, number: int) -> tuple[int, ...]:
    """The corrections that an entry stands for, and that hold someone. A merge stands for all that it brought."""
    refuse_unless_written(story, number)
    write = entries_of(story.store.entry(number))
    held = versions.with_holds(story.store, story.head, write.start)
    if found := sorted({holder for version in held for holder in version.holders if holder in write}):
        return tuple(found)
    raise Refusal(
        f"Entry {number} holds no one.",
        "Give the number of a correction made with --only or --until, as `wyrdlog log` shows it at a hold.",
    )


def ways_past(refusal: ReachesAHold, story: Story, scope: Scope) -> Choice:
    ways = [["--lift", str(refusal.correction)]]
    if 0 < refusal.until <= story.head and not scope.until:
        ways.append(["--until", str(refusal.until)])
    sheets = story.state().characters.among(refusal.only)
    if sheets and len(sheets) == len(refusal.only) and scope.only is None:
        ways.append(["--only", ",".join(who.name for who in sheets)])
    own = listed((f"{option} {quoted(value)}" for option, value in ways[1:]), "or")
    hint = f"Remove that hold with `wyrdlog lift {refusal.correction}`, or in the same line with {' '.join(ways[0])}."
    cause = f"{refusal.cause} Either that hold is lifted, or this stops short of it." if own else refusal.cause
    return Choice(cause, f"{hint} To leave it, and stop short of it, add {own}." if own else hint, ways)


def _newcomers(campaign: Campaign, rulings: Sequence[Ruling]) -> list[str]:
    """Those whom an inserted script adds have no play to be held to, and its later lines need them."""
    head = campaign.story.head
    inserted = (ruling.version for ruling in rulings if ruling.version.place > head)
    return [event.who for version in inserted for event in decode(version.events) if type(event) is Joined]


def _ids(campaign: Campaign, rulings: Sequence[Ruling], text: str) -> Iterable[str]:
    """A name means whoever bore it at the entry, and otherwise whoever does now or last did."""
    story, first = campaign.story, min((ruling.version.position for ruling in rulings), default=END)
    before, then = (story.state_before(first), story.state_after(first)) if rulings else (campaign.state,) * 2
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
            yield campaign.journal().find(name.strip()).id


def chosen(table: Table, correction: Correction, story: Story, report: Iterable[Line]) -> Scope:
    assert table.ask
    ways = [("Everything: play all of it again", Scope())]
    if names := [joined.name for id in sorted(correction.concerned) if (joined := joining(story, id))]:
        ways.append(
            (f"Only {listed(names)}: everyone else stays as played", Scope(tuple(sorted(correction.concerned))))
        )
    end = of_session(story, correction.session)[1] if correction.session else END
    if end != END and all(
        version.position <= end for version in correction.versions if version.ruled == correction.number
    ):
        ways.append(
            (
                f"Until session {correction.session} ends: after that, all is as played",
                Scope(until=last_place_by(story, end)),
            )
        )
    numbered = {str(number): way for number, way in enumerate(ways, 1)}
    lines = [*report, *([Line(f"{correction.owed.cause} The rest depends on it.", "warn")] if correction.owed else [])]
    lines += [Line(), *(Line(text, lead=f"  {number}) ") for number, (text, _) in numbered.items())]
    while (
        number := table.ask(f"How far should this reach (1-{len(ways)}, or Enter to cancel)?", lines)
    ) not in numbered:
        if not number:
            raise Refusal("Cancelled, so nothing is changed.", "--only NAME and --until MOMENT set how far it reaches.")
        lines = []
    return numbered[number][1]
