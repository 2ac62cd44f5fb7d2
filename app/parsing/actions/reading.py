"""An action as one character would use it: looked up, with the words before each verb understood, and laid out flat."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from wyrdlog.app.parsing import grammar
from wyrdlog.app.parsing.actions import formulas
from wyrdlog.ledger.events.actions import Action, Cost, Words
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import called, pick
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Choice
from wyrdlog.rules.common.actions.steps import SELF, TARGET, Link
from wyrdlog.rules.common.actions.use import Use
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.mechanics import Book, Casting, Prepared
from wyrdlog.wording import quoted

MOST_LINES = 100
DEEPEST = 4
OF_A_USE = {"--level", "--choose", "--amount", "--free"}
ALWAYS = "always"
PLAIN_USE = Casting()


class Source(NamedTuple):
    """An action, with all that its braces may name."""

    action: Action
    who: Character
    values: Mapping[str, int]

    def known_value_of(self, name: str) -> int | None:
        values = self.values.get(name), self.who.modifier_called(name), self.who.numbers().get(name)
        return next((int(value) for value in values if value is not None), None)

    def value_of(self, name: str) -> int:
        who = self.who
        if (value := self.known_value_of(name)) is not None:
            return value
        if name == "amount":
            raise BadUsage(f"{self.action.name} needs to know how much.", "Add --amount N.")
        cause = f"{self.action.name} needs {who.name}'s {name}, which the sheet does not have."
        raise Refusal(cause, "Give it with `$next`.", next=f"adjust {quoted(who.name)} {name}=N", about=who.id)

    def worked_out(self, word: str) -> str:
        return formulas.worked_out(word, self.value_of)


class ActionLine(NamedTuple):
    """One line, with the words before its verb understood."""

    source: Source
    verb: str
    words: Words
    link: Link = ""
    is_on_self: bool = False
    times: int = 0
    """The 3 of `3x`."""
    is_standing: bool = False
    share: int = 0
    switches: Words = ()
    """Options that it gets if it can take them."""


def book_of(who: Character) -> list[tuple[str, Action]]:
    """Every action in the book of a character's game, by name."""
    return _actions_in(mechanics_of(who).book)


@cache
def _actions_in(book: Book[Any] | None) -> list[tuple[str, Action]]:
    return [(name, Action(name, is_in_the_book=True)) for name in book.actions()] if book else []


def numbers_lacking(lines: Iterable[ActionLine]) -> list[str]:
    """The numbers that some lines name, and that the sheet does not have."""
    named = ((line.source, name) for line in lines for word in line.words for name in formulas.names_in(word))
    return list(dict.fromkeys(name for source, name in named if source.known_value_of(name) is None))


class Reading:
    """An action as one character would use it: its lines, with those of any that it uses put in their place."""

    def __init__(
        self, action: Action, who: Character, state: State, casting: Casting = PLAIN_USE, is_a_trial: bool = False
    ) -> None:
        """A trial is only to check the words, so it makes up whatever a `use` would have to say."""
        self.who, self.state, self.is_a_trial = who, state, is_a_trial
        self.costs: list[Cost] = []
        self.leaves: dict[str, None] = {}
        self.is_aimed = self.has_a_spell = False
        self.shares = 0
        self.casting = casting
        is_passed_on = any("use" in line[:2] for line in action.lines)
        self.prepared = self._prepare(action, casting._replace(choice="") if is_passed_on else casting)
        self.lines = self._lines_of(self.prepared, casting, (action.name,))

    def _prepare(self, action: Action, casting: Casting) -> Prepared:
        if book := mechanics_of(self.who).book:
            if action.is_in_the_book and action.name not in book.actions():
                raise Refusal(
                    f"{action.name} is not in this release's book.", "Give its lines with `$next`.", next="learn"
                )
            try:
                return book.prepare(self.who, self.state.rules, action, casting)
            except Choice as choice:
                if not self.is_a_trial:
                    raise
                return book.prepare(self.who, self.state.rules, action, casting._replace(choice=choice.answers[0][-1]))
        if casting.level or casting.choice:
            raise BadUsage("--level and --choose are for the spells of a game that has a book.", "Leave them out.")
        return Prepared(action)

    def _lines_of(self, prepared: Prepared, casting: Casting, path: Words, is_free: bool = False) -> list[ActionLine]:
        action, lines = prepared.action, list[ActionLine]()
        amount = casting.amount or int(self.is_a_trial)
        source = Source(action, self.who, {**prepared.values, **({"amount": amount} if amount else {})})
        self.has_a_spell |= prepared.is_a_spell
        self.costs += () if is_free else action.costs
        self.leaves |= dict.fromkeys(action.leaves.split("; "))
        blocks: list[list[ActionLine]] = []  # each is a line, and the `then` and `else` lines that follow it
        for words in action.lines:
            line = _line(words, source)._replace(switches=prepared.switches)
            if line.link and not blocks:
                raise BadUsage(
                    f"{action.name} begins with `{line.link}`, so nothing leads to it.", "Leave that word out."
                )
            if not line.link:
                blocks.append([])
            blocks[-1].append(line)
        for first, *rest in blocks:
            for _ in range(first.times or 1):
                self.shares += bool(first.times)
                share, block = self.shares if first.times else 0, self._in_place_of(first, path)
                lines += [line if line.link or line.share else line._replace(share=share) for line in block]
                lines += [part for line in rest for part in self._in_place_of(line, path)]
                if len(lines) > MOST_LINES:
                    raise Refusal(f"{action.name} comes to more than {MOST_LINES} lines.", "Make it several actions.")
        return lines

    def _in_place_of(self, line: ActionLine, path: Words) -> list[ActionLine]:
        """A line itself or, if it is a `use`, the lines of that action."""
        if line.verb not in ("use", "cast"):
            is_for_others = not (line.is_on_self or line.is_standing)
            is_aimed = line.source.action.is_aimed or line.verb == "attack"
            self.is_aimed |= is_aimed if is_for_others else TARGET in line.words
            return [line]
        given = grammar.sort("use", [line.source.worked_out(word) for word in line.words], (Use,))
        if line.link or len(path) > DEEPEST or not given.positional or given.options.keys() - OF_A_USE:
            cause = f"{path[-1]} has a `use` after `then` or `else`, or with options for its lines, or too many deep."
            raise BadUsage(cause, "Write out that action's own lines in its place.")
        name, used = " ".join(given.positional), grammar.fill("use", given, Use, State(), known={"action": ""})
        own = [(title, action) for title, action in self.who.actions.items() if title not in path]
        action = pick(
            name,
            called(name, own) or called(name, book_of(self.who)) or own,
            "action of theirs called",
            "`learn` that one first.",
        )
        was_aimed, outer = self.is_aimed, self.casting
        casting = Casting(used.level, used.choose or outer.choice, used.amount or outer.amount, outer.is_on_foes)
        lines = self._lines_of(self._prepare(action, casting), casting, (*path, action.name), used.free)
        self.is_aimed = was_aimed if line.is_on_self else self.is_aimed
        return [one._replace(is_on_self=one.is_on_self or line.is_on_self) for one in lines if not one.is_standing]


def _line(words: Words, source: Source) -> ActionLine:
    line = ActionLine(source, "", ())
    for at, word in enumerate(map(str.lower, words)):
        if word in ("then", "else"):
            line = line._replace(link="then" if word == "then" else "else")
        elif word in (SELF, ALWAYS):
            line = line._replace(is_on_self=True, is_standing=line.is_standing or word == ALWAYS)
        elif times := re.fullmatch("([1-9][0-9]{0,6})[x\N{MULTIPLICATION SIGN}]", source.worked_out(word)):
            line = line._replace(times=int(times[1]))
        else:
            if line.link and line.times:
                raise BadUsage(f"In {source.action.name}, `{line.link}` comes with a count.", "Write the line out.")
            return line._replace(verb=word, words=words[at + 1 :])
    raise BadUsage(f"A line of {source.action.name} has no verb.", 'Write it like "then afflict prone".')
