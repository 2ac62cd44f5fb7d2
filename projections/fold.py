"""The fold: it applies events to a state. It rolls no dice and reads no house rule.

Each event says what changed, so a changed rule never changes the past. A few effects are implied and not stored:

- Harm ends a paused rest.
- Anyone with a sheet who is added, or comes back, during a fight joins its order. Whoever gives up is passed over.
- The start or end of a scene or session clears what sheets remember of it, such as a hit or a death.
  Those who are away remember that they missed it.
- Gaining or ending a condition stops its timers, and gaining a timed one starts its own.
  Ending one also drops the terms on which it would have ended.

Old ledgers depend on these, so they are as fixed as the format. A game registers its own handlers with `on_sheet`.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

from msgspec import convert

from wyrdlog.ledger.events import Event, actions, core, corrections
from wyrdlog.projections import fold_carried, fold_effects, fold_fights  # noqa: F401 - they register their handlers
from wyrdlog.projections.character import Character, PausedRest, sheet_type
from wyrdlog.projections.handlers import HANDLERS, on_sheet, on_table
from wyrdlog.projections.parts import differing_parts, with_parts
from wyrdlog.projections.state import State
from wyrdlog.refusal import damaged


def fold(state: State, events: Iterable[Event]) -> None:
    """Apply events to a state, in place. An event with no handler, such as a die, is only a record."""
    roster, own = state.characters, state.characters.own  # a look in `own` saves a call for most events
    handler_of = HANDLERS.get
    try:
        for event in events:
            if found := handler_of(type(event)):
                handler, takes_a_character = found
                handler((own.get(event.who) or roster.edit(event.who)) if takes_a_character else state, event)
    except (KeyError, AttributeError) as error:
        raise damaged(f"a {event.tag} event does not follow from those before it") from error


def fold_each(state: State, entries: Iterable[Iterable[Event]]) -> None:
    fold(state, chain.from_iterable(entries))


def after(state: State, events: Iterable[Event]) -> State:
    """A new state with the events applied. The given state is left as it was."""
    state = state.fork()
    fold(state, events)
    return state


def after_event(state: State, event: Event) -> State:
    """Like `after` for one event, but returns the given state itself if the event is only a record."""
    return after(state, [event]) if type(event) in HANDLERS else state


def changed_by_each(state: State, events: Iterable[Event]) -> Iterator[set[str]]:
    """For each event in turn, the parts that it changes on the sheet of whomever it concerns."""
    for event in events:
        before, state = state, after_event(state, event)
        yield differing_parts(before.characters.get(event.who), state.characters.get(event.who))


# The campaign


@on_table(core.CampaignBegan)
def campaign_began(state: State, event: core.CampaignBegan) -> None:
    state.title, state.game, state.rules = event.title, event.game, event.rules


@on_table(core.RuleChanged)
def rule_changed(state: State, event: core.RuleChanged) -> None:
    state.rules = state.rules | {event.key: event.value}


@on_table(core.PeriodBegan)
@on_table(core.PeriodEnded)
def period_changed(state: State, event: core.PeriodBegan | core.PeriodEnded) -> None:
    characters = state.characters
    if event.period == "scene":
        for who in characters.values():
            if who.hit_this_scene or who.consequences_this_scene:
                who = characters.edit(who.id)
                who.hit_this_scene, who.consequences_this_scene = False, 0
            if who.away and "scene" not in who.missed and type(event) is core.PeriodEnded:
                characters.edit(who.id).missed += ("scene",)
    elif event.period == "session":
        state.in_session = type(event) is core.PeriodBegan
        state.session += state.in_session
        for who in characters.having(lambda who: who.died_this_session):
            characters.edit(who.id).died_this_session = False
        for who in characters.having(lambda who: who.away and "session" not in who.missed and state.in_session):
            characters.edit(who.id).missed += ("session",)


# Time


@on_table(core.TimePassed)
def time_passed(state: State, event: core.TimePassed) -> None:
    state.clock += event.seconds


@on_sheet(core.RestPaused)
def pause_rest(who: Character, event: core.RestPaused) -> None:
    who.paused_rest = PausedRest(event.seconds, event.progress)


@on_sheet(core.PauseEnded)
def end_pause(who: Character, event: core.PauseEnded) -> None:
    who.paused_rest = None


@on_sheet(core.TimerStarted)
def timer_started(who: Character, event: core.TimerStarted) -> None:
    who.timers[event.timer] = event.seconds


@on_sheet(core.TimerStopped)
def timer_stopped(who: Character, event: core.TimerStopped) -> None:
    del who.timers[event.timer]


@on_sheet(core.TimersRan)
def timers_ran(who: Character, event: core.TimersRan) -> None:
    who.timers = {timer: left - event.seconds for timer, left in who.timers.items()}


# Characters


@on_table(core.Joined)
def joined(state: State, event: core.Joined) -> None:
    who = _new_sheet(event.game, event.npc, event.minion, tuple(event.numbers.items())).copy()
    who.id, who.name, who.player, who.succeeds = event.who, event.name, event.player, event.succeeds
    state.characters.adopt(who)
    state.fight = state.fight and state.fight.joined_by(who)


@lru_cache
def _new_sheet(game: str, npc: bool, minion: bool, numbers: tuple[tuple[str, int], ...]) -> Character:
    """A nameless sheet to copy. Foes come again and again with the same numbers, so this saves 8% of a replay."""
    who = sheet_type(game)(id="", name="", game=game, npc=npc, minion=minion)
    for name, value in numbers:
        who.write(name, value)
    return who


@on_table(core.Retired)
def retired(state: State, event: core.Retired) -> None:
    state.characters.put(state.characters[event.who].id, None)  # a KeyError if they are not in play


@on_sheet(core.Adjusted)
def adjusted(who: Character, event: core.Adjusted) -> None:
    who.write(event.field, event.value)


@on_sheet(core.Renamed)
def renamed(who: Character, event: core.Renamed) -> None:
    who.name = event.name


@on_sheet(core.PlayerChanged)
def player_changed(who: Character, event: core.PlayerChanged) -> None:
    who.player = event.player


@on_sheet(core.StatusDeclared)
def status_declared(who: Character, event: core.StatusDeclared) -> None:
    who.declare(event.status)


@on_sheet(core.Died)
def died(who: Character, event: core.Died) -> None:
    who.declare("dead")
    who.died_this_session = True


@on_table(core.PresenceChanged)
def presence_changed(state: State, event: core.PresenceChanged) -> None:
    who = state.characters.edit(event.who)
    who.away, who.missed = event.away, ()
    if not event.away:
        state.fight = state.fight and state.fight.joined_by(who)


# Holds


@on_table(corrections.SheetRestored)
def sheet_restored(state: State, event: corrections.SheetRestored) -> None:
    played = convert(event.sheet, sheet_type(event.game), str_keys=True) if event.sheet else None
    if played and event.sheet and (attacks := event.sheet.get("attacks")):  # as sheets had, before there were actions
        played.actions = {name: convert(one, actions.SavedAttack).as_an_action() for name, one in attacks.items()}
    who = state.characters.get(event.who)
    state.characters.put(event.who, with_parts(who, played, event.parts) if event.parts else played)
    if event.ahead_of:
        state.characters.move(event.who, event.ahead_of)


@on_table(corrections.RulesRestored)
def rules_restored(state: State, event: corrections.RulesRestored) -> None:
    state.game, state.rules, state.in_session = event.game, event.rules, event.in_session
