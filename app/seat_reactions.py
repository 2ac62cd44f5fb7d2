"""How a player answers a blow at their own character: with a reaction, or with a defence such as a shield.

Either plays the blow again, so these are the only corrections that a seat can make.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from wyrdlog.app import dispatch, offers
from wyrdlog.app.access import permissions
from wyrdlog.app.access.permissions import ASK, Forbidden, Table
from wyrdlog.app.client import Client
from wyrdlog.app.offers import Usable
from wyrdlog.app.parsing.forms import Rolling
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.report import Report
from wyrdlog.app.verbs.correction_steps import Correcting
from wyrdlog.ledger.entry import REACT, Entry
from wyrdlog.ledger.events import Event, Harmed, Tested
from wyrdlog.ledger.events.actions import ActionUsed
from wyrdlog.ledger.events.core import CountsPassed, FightBegan, FightEnded, PeriodEnded, TimePassed, TurnBegan
from wyrdlog.projections.character import Character
from wyrdlog.projections.history import History
from wyrdlog.projections.holds import holds_in
from wyrdlog.projections.queries.history_view import HistoryView
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.rules.campaign import Signature
from wyrdlog.rules.common.actions.use import Use
from wyrdlog.rules.corrections.edits import Insertion, Plan
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.live_dice import LiveDice
from wyrdlog.rules.offers import Move

ENTRIES_IN_REACH = 8
TURNS_IN_REACH = 1
"""How many players' turns may have begun since the blow. The GM often passes the turn on at once."""


class Blow(NamedTuple):
    """A blow as players saw it, and the ways in which it can still be answered."""

    entry: ReplayedEntry
    reactions: list[Usable]
    defences: list[Move]
    """The words of each are a whole line."""
    strikers: list[str]
    """The ids of those who struck it, as far as players know."""


def latest_first(view: HistoryView) -> Iterator[ReplayedEntry]:
    """As `view.backwards()`, but the last few come apart, since the rest of their page is seldom needed."""
    edge = (max(1, view.history.head - ENTRIES_IN_REACH),)
    return chain(view.backwards(first=edge), view.backwards(last=edge))


def entries_in_reach(view: HistoryView) -> list[ReplayedEntry]:
    return list(islice(latest_first(view), ENTRIES_IN_REACH))


def blow_at(who: Character, latest: Sequence[ReplayedEntry]) -> Blow | None:
    """The latest blow that hurt someone, unless they have acted since or play has moved on."""
    standing, turns = [one for one in latest if one.versions and one.version.stands], 0
    for at, entry in enumerate(standing):
        kinds = set(map(type, entry.events))
        turns += TurnBegan in kinds
        if kinds & {FightBegan, FightEnded, PeriodEnded} or turns > TURNS_IN_REACH or _acts(who, entry.events):
            return None
        if kinds & {TurnBegan, TimePassed, CountsPassed}:
            if not entry.after.fight:
                return None
        elif harms := [one for one in entry.events if isinstance(one, Harmed) and one.who == who.id and one.is_a_blow]:
            has_reacted = any(_reacts(who, earlier.events) for earlier in standing[at + 1 : at + 2])
            then = entry.opening.characters[who.id]
            reactions = [] if has_reacted else [*_reactions(then, entry)]
            if who.status != "alive":  # the blow felled them, so it is too late for any that would follow it
                reactions = [one for one in reactions if not one.follows_the_blow]
            defences = [*_defences(then, entry)]
            if any(_holds(who, one) for one in standing[: at + 1]):
                reactions, defences = [one for one in reactions if one.follows_the_blow], []
            return Blow(entry, reactions, defences, [one.by for one in harms if one.by])
    return None


def _holds(who: Character, entry: ReplayedEntry) -> bool:
    """Whether the GM has kept someone's sheet here as it was played. Only the GM can then play it again."""
    return any(hold.mark.who == who.id for hold in holds_in(entry.version.holds))


def _acts(who: Character, events: Sequence[Event]) -> bool:
    return any(
        event.by == who.id
        if isinstance(event, Harmed)
        else event.who == who.id and (type(event) is ActionUsed or _is_an_attack(event))
        for event in events
    )


def _is_an_attack(event: Event) -> bool:
    return isinstance(event, Tested) and getattr(event, "purpose", "") == "attack"


def _reacts(who: Character, events: Sequence[Event]) -> bool:
    return any(type(event) is ActionUsed and event.who == who.id and event.is_a_reaction for event in events)


def _reactions(who: Character, blow: ReplayedEntry) -> Iterator[Usable]:
    """`learn` cannot mark an action as a reaction, so one that only puts effects on its user counts too."""
    action = next((event.name for event in blow.events if type(event) is ActionUsed), "")
    has_a_striker = any(isinstance(event, Harmed) and event.by for event in blow.events)
    for one in offers.usable(who, blow.opening):
        is_a_guard = one.verbs == {"effect"} and one.most_targets == 0 and not who.actions[one.name].is_in_the_book
        is_of_use = mechanics_of(who).offers.can_answer(offers.actions_of(who)[one.name], action, has_a_striker)
        if (one.kind == "reaction" or is_a_guard) and is_of_use and not is_already_up(one, who):
            yield one


def is_already_up(reaction: Usable, who: Character) -> bool:
    """Whether a reaction would only give its user an effect that they have, as a second Shield would."""
    is_on_them = any(effect.title == reaction.name for effect in who.effects_in_force())
    return is_on_them and reaction.verbs == {"effect"} and reaction.most_targets == 0


def _defences(who: Character, blow: ReplayedEntry) -> Iterator[Move]:
    for move in mechanics_of(who).offers.defences(who, blow.events):
        yield move._replace(words=("amend", str(blow.number), *move.words))


def defend(client: Client, table: Table, words: list[str]) -> int:
    """Play a line if it is, word for word, a defence that the seat is offered. Returns the blow's number."""
    latest = entries_in_reach(table.view)
    for blow in filter(None, (blow_at(who, latest) for who in table.theirs.values())):
        if any(list(move.words) == words for move in blow.defences):
            dispatch.run(client, [*words, "--roll-owed", f"--by={table.seat.name}"])
            return blow.entry.number
    raise Forbidden("A seat can only amend a blow at its own character, with a defence that it is offered.", ASK)


def permitted(table: Table, words: list[str]) -> tuple[Use, Rolling, int | None]:
    """Parse a reaction, or refuse it. The number is that of the blow that it goes before, unless it follows it."""
    use, extras = permissions.permitted(table, "use", words)
    assert isinstance(use, Use)
    who = table.theirs[use.who[0]]
    if not (blow := blow_at(who, entries_in_reach(table.view))):
        raise Forbidden(f"No blow has lately hit {who.name}, so there is nothing to react to.", ASK)
    if not (reaction := next((one for one in blow.reactions if one.name == use.action), None)):
        raise Forbidden(f"{who.name} cannot react with {use.action} now.", ASK)
    if reaction.harms:
        if not use.targets and (strikers := table.state.characters.among(blow.strikers)):
            return permitted(table, [*words, strikers[0].name])
        if len(use.targets) != 1 or use.targets[0] not in blow.strikers:
            raise Forbidden(f"A seat can aim {use.action} only at whoever struck the blow.", ASK)
    return use, extras, None if reaction.follows_the_blow else blow.entry.number


def react(client: Client, use: Use, blow: int, dice: LiveDice, signature: Signature) -> int:
    """Insert a reaction before a blow. Returns its entry's number."""

    def plan(history: History, answers: list[str]) -> Plan:
        return Plan([Insertion(history, blow).edit_for(use.but(is_a_reaction=True), LiveDice())])

    reacting = _Reacting.model_construct(by=signature.author, why=signature.why, owed=dice)
    return int(reacting.correct(client, REACT, plan).data()["entry"])


class _Reacting(Correcting):
    """A correction with a seat's dice, and with no report, which would tell of secret entries."""

    owed: object

    def owed_dice(self) -> LiveDice:
        assert isinstance(self.owed, LiveDice)
        return self.owed

    def reply(self, entry: Entry, report: Report, history: History) -> Reply:
        return Reply.of({"entry": entry.number})
