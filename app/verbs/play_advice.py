"""What the reply to a line of play advises the GM to do next. None of it is part of the log."""

from collections.abc import Iterator
from contextlib import suppress

from wyrdlog.app.parsing.actions.reading import Reading, numbers_lacking
from wyrdlog.app.text.line import Line, advice
from wyrdlog.ledger.events.actions import ActionUsed, Learned
from wyrdlog.ledger.events.core import ItemGained, Joined
from wyrdlog.projections.queries.replayed_entries import ReplayedEntry
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import Command
from wyrdlog.rules.command_codec import parts_of
from wyrdlog.rules.common.actions.text import options_in
from wyrdlog.rules.game import text_of
from wyrdlog.wording import listed, number_in_words, quoted


def advice_after(command: Command, replayed: ReplayedEntry) -> Iterator[Line]:
    if advise := ADVISERS.get(parts_of(command)[0].tag):
        yield from advise(replayed)


def _below_the_maximum(replayed: ReplayedEntry) -> Iterator[Line]:
    """Advice for an `add` that gave what is left of a gauge, and may have meant the maximum that was worked out."""
    joined = [event for event in replayed.events if type(event) is Joined]
    sheets = replayed.after.characters.among(event.who for event in joined)
    if not (sheets and (gauges := sheets[0].gauges(replayed.after.rules))):
        return
    (_, left, full), given, numbers = gauges[0], joined[0].numbers, sheets[0].numbers()
    for name, value in given.items():
        if 0 < value == left < full == numbers.get(f"max_{name}", 0) and f"max_{name}" not in given:
            names = quoted(",".join(who.name for who in sheets))
            yield advice(
                f"{name}={left} is what is left, of a maximum of {full}. If {left} is the maximum: `$next`.",
                f"adjust {names} max_{name}={left}",
            )


def _numbers_to_give(replayed: ReplayedEntry) -> Iterator[Line]:
    """Advice for a `learn` of what cannot be used until the sheet has more numbers."""
    learned, state = [event for event in replayed.events if type(event) is Learned], replayed.after
    for who in state.characters.among(dict.fromkeys(event.who for event in learned)):
        needs: dict[str, list[str]] = {}
        for action in (event.action for event in learned if event.who == who.id):
            with suppress(Refusal):
                if lacking := numbers_lacking(Reading(action, who, state, is_a_trial=True).lines):
                    needs[action.name] = lacking
        if numbers := list(dict.fromkeys(name for lacking in needs.values() for name in lacking)):
            needed = f"To use {listed(needs)}, {who.name}'s sheet still needs"
            line = " ".join(["adjust", quoted(who.name), *(f"{name}=N" for name in numbers)])
            on_the_web = f"{needed} its {listed(map(number_in_words, numbers))}. Edit the character to fill that in."
            yield advice(f"{needed} {listed(numbers)}: `$next`.", line, "warn")._replace(on_the_web=on_the_web)


def _options_noted(replayed: ReplayedEntry) -> Iterator[Line]:
    """The options that an action's note speaks of. The log, which players read, says them in plain words."""
    notes = " ".join(event.leaves for event in replayed.events if type(event) is ActionUsed)
    if options := options_in(notes):
        yield Line(f"For what is left to the table, add {listed(options, 'or')}.", "faint", role="advice")


def _how_to_give_it(replayed: ReplayedEntry) -> Iterator[Line]:
    """Advice for a `give` of an item that is named like a kind of gear, but was not given as one."""
    gains = [event for event in replayed.events if type(event) is ItemGained]
    takers = replayed.after.characters.among(event.who for event in gains)
    if takers and (options := text_of(takers[0]).options_meant(takers[0].items[gains[0].item])):
        line = f"give {quoted(','.join(who.name for who in takers))} {quoted(gains[0].name)} {options}"
        how = advice("To do that: `undo`, and then `$next`.", line)
        yield how._replace(on_the_web="As you give it, choose what kind it is.")


ADVISERS = {"add": _below_the_maximum, "learn": _numbers_to_give, "use": _options_noted, "give": _how_to_give_it}
