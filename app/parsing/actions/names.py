"""Which words of `use [NAME] ACTION [TARGETS]` are which. An action's name needs no quotes, and its start is enough."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from string import digits
from typing import NamedTuple, TypeVar

from wyrdlog.app.parsing import values
from wyrdlog.app.parsing.actions.reading import book_of
from wyrdlog.ledger.events.actions import Action, Cost
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import NoSuchName, called, fitting, namesakes, plain, suggestion
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import members
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.wording import listed, quoted

T = TypeVar("T")
Choices = list[tuple[str, Action]]
MOST_LOOSE_TARGETS = 12


class Naming(NamedTuple):
    who: tuple[str, ...]
    action: str
    """Its whole name."""
    targets: tuple[str, ...]


def _fitting(typed: str, who: Character) -> tuple[Choices, int]:
    """The actions that some words may mean, and how sure that is: 0 for a whole name, and more for less."""
    own = list(who.actions.items())
    if whole := called(typed, own):
        return whole, 0
    if whole := called(typed, book := book_of(who)):
        return (who.npc and fitting(typed, own)) or whole, 0
    words = f" {plain(typed)}"
    ways = (fitting(typed, own), [one for one in own if words in f" {plain(one[0])}"], fitting(typed, book))
    return next(((found, rank) for rank, found in enumerate(ways, 1) if found), ([], 0))


def action_called(typed: str, who: Character, is_whole: bool = False) -> Action:
    """One of their own, or else one in their game's book.

    A whole name in the book comes before the start of one of theirs, unless they are an NPC.
    """
    require_a_sheet(who, "`use`")
    found, rank = _fitting(typed, who)
    if found and not (is_whole and rank):
        if len(found) > 1:
            raise Refusal(f"'{typed}' could be {listed((name for name, _ in found), 'or')}.", "Type more of it.")
        return found[0][1]
    meant = suggestion(typed, [*who.actions, *(name for name, _ in book_of(who))])
    theirs = who.actions and f"They have {listed(who.actions, most=20)}."
    next = "" if meant or theirs else f'learn {quoted(who.name)} {quoted(typed)} "LINE"'
    raise NoSuchName(
        f"{who.name} has no action called '{typed}'.", meant or theirs or "Keep one with `$next`.", next=next
    )


def targets_in(text: str, state: State, name_history: values.NameHistory) -> tuple[str, ...]:
    """The ids in the order named, with any repeats: `Ada,Ada,Bo` gives Ada two attacks of three."""
    parts = text.strip(",").split(",") if values.is_group(text, state) else [text]
    return tuple(id for part in parts for id in values.names(part.strip(), state, name_history))


class _Split(NamedTuple):
    user: str
    action: str
    targets: str


def _splits(words: Sequence[str]) -> Iterator[_Split]:
    for start in (1, 0):
        for end in (len(words) - 1, len(words)):
            if start < end:
                yield _Split(" ".join(words[:start]), " ".join(words[start:end]), " ".join(words[end:]))


def _users(text: str, state: State, name_history: values.NameHistory) -> tuple[tuple[str, ...], Character]:
    if not (text or state.acting):
        raise BadUsage("`use` needs NAME, since it is no one's turn.", "Write: $next", next="use NAME ACTION [TARGETS]")
    ids = (state.acting.id,) if state.acting and not text else values.names(text, state, name_history)
    return ids, living(ids, state)[0]


def _read(split: _Split, state: State, name_history: values.NameHistory) -> Naming:
    ids, who = _users(split.user, state, name_history)
    action = action_called(split.action, who)
    return Naming(ids, action.name, targets_in(split.targets, state, name_history) if split.targets else ())


def named_in(words: Sequence[str], state: State, past_names: values.NameHistory, has_a_name: bool = False) -> Naming:
    """Of the ways to read the words, the surest is taken: whole names first, and then their own actions."""
    if not words:
        raise BadUsage("`use` needs ACTION.", "Write: $next", next="use [NAME] ACTION [TARGETS]")
    name_history = cache(lambda name: list(past_names(name)))  # each way of reading would ask again
    found: dict[tuple[int, ...], set[Naming]] = {}
    splits = [split for split in _splits(words) if split.user or not has_a_name] or [_Split(words[0], "", "")]
    for split in splits:
        with suppress(Refusal):
            if _may_be_names(split.user, state) and _may_be_names(split.targets, state):
                choices, rank = _fitting(split.action, _users(split.user, state, name_history)[1])
                whole_names = sum(bool(namesakes(name, state.characters)) for name in (split.user, split.targets))
                if len(choices) == 1:
                    naming = _read(split, state, name_history)
                    found.setdefault((bool(rank), -whole_names, rank), set()).add(naming)
    best = found[min(found)] if found else set()
    if len(best) > 1:
        ways = sorted(f"{state.characters[members(state, one.who)[0]].name}'s {one.action}" for one in best)
        raise Refusal(f"That could be {listed(ways, 'or')}.", "Type more of the names.")
    return best.pop() if best else _read(_likeliest(splits, state), state, name_history)


def with_commas(words: Sequence[str], state: State, past_names: values.NameHistory) -> list[str]:
    """Words that cannot be read, with the last few made one list of targets; or nothing, if that does not help."""
    for start in range(len(words) - 1, max(0, len(words) - MOST_LOOSE_TARGETS - 1), -1):
        if not _may_be_names(words[start], state):
            break
        if words[start + 1 :]:
            with suppress(Refusal):
                named_in(meant := [*words[:start], ",".join(words[start:])], state, past_names)
                return meant
    return []


def _may_be_names(text: str, state: State) -> bool:
    """A quick test, which spares working out the hint of a refusal that no one will read."""
    start = plain(text).rstrip(digits).rstrip()
    return values.is_group(text, state) or any(plain(who.name).startswith(start) for who in state.characters.values())


def _likeliest(splits: Sequence[_Split], state: State) -> _Split:
    """When no split of the words works, the one in which most of them mean something. Its refusal is the clearest."""
    roster = [(who.name, who) for who in state.characters.values()]

    def sense(split: _Split) -> float:
        users = [who for _, who in fitting(split.user, roster)] if split.user else [*filter(None, [state.acting])]
        names = sum(1 if _may_be_names(name, state) else -0.5 for name in (split.user, split.targets) if name)
        fits = [len(_fitting(split.action, who)[0]) for who in users[:1]]
        return names + sum(4 if fit == 1 else 1.25 if fit else 1 for fit in fits)

    return max(splits, key=sense)


def living(who: Sequence[str], state: State) -> list[Character]:
    """The living among the characters `who`. If all are dead it gives them all, so that the rule refuses by name."""
    named = state.characters.among(members(state, who))
    if not named:
        raise Refusal("None of them is in play.", "See who is with `$next`.", next="show")
    return [one for one in named if not one.dead] or named


def the_same_for(who: Sequence[str], state: State, what: str, read: Callable[[Character], T]) -> T:
    """The one result that `read` gives for each of a group. If their results differ, the line is refused."""
    first, *others = map(read, group := living(who, state))
    if any(other != first for other in others):
        raise Refusal(f"{listed(one.name for one in group)} do not have the same {what}.", "Name them one by one.")
    return first


def cost_of(text: str) -> Cost:
    thing, _, amount = text.partition("=")
    if not (plain(thing) and re.fullmatch("([1-9][0-9]{0,5})?", amount.strip())):
        raise BadUsage(f"'{text}' is not a cost.", "Write a count or an item, as in --costs slot2 or --costs ki=3.")
    return Cost(plain(thing), int(amount.strip() or 1))
