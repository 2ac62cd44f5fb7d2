"""From an action's lines to the steps that a `use` stores.

Each line is given names again, and read as any other line is, at a table where there are only `self` and `target`.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from wyrdlog.app.parsing import grammar, ordinary
from wyrdlog.app.parsing.actions.reading import ALWAYS, ActionLine, Reading
from wyrdlog.app.parsing.forms import commands_for
from wyrdlog.app.parsing.shorthand import AnyAttack, Options, as_words, rolls_to_attack
from wyrdlog.ledger.events.actions import Action
from wyrdlog.projections.character import Character
from wyrdlog.projections.roster import Roster
from wyrdlog.projections.state import State
from wyrdlog.refusal import BadUsage, Refusal
from wyrdlog.rules.command import Command
from wyrdlog.rules.command_codec import Mixed, parts_of
from wyrdlog.rules.common.acting import Tending
from wyrdlog.rules.common.actions.steps import SELF, TARGET, Step
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import NO_SAVED_ATTACK, Kind, Ref, fields_of
from wyrdlog.wording import listed

ON_THE_RECORD = ("roll", "note")
TAKES_AN_AMOUNT = {"--damage": ("hit",), "--amount": ("heal", "temp")}
"""The options that give a line's AMOUNT, and the verbs that each is for."""
NEVER_A_LINE = ("arm", "learn", "retire", "away", "back", "reveal", "rest")


class _Sorted(NamedTuple):
    line: ActionLine
    positional: list[str]
    options: Options
    flags: Collection[str]
    """The options that it could take."""

    def take(self, flag: str, texts: list[str]) -> None:
        if flag not in self.flags:  # it is the line's AMOUNT
            self.positional[:] = texts[-1:]
        else:
            self.options[flag] = texts
        if flag == "--damage" and texts[-1].endswith("]"):  # its labels leave no part for a type
            self.options.pop("--type", None)


class StandIns:
    """A table with `self` for the user, and a `target` for each game that the targets play."""

    def __init__(self, who: Character, targets: Sequence[Character], state: State) -> None:
        others = {target.game: target for target in targets if target.game != targets[0].game}.values()
        sheets = {SELF: who, TARGET: targets[0] if targets else who} | {
            f"other{at}": one for at, one in enumerate(others)
        }
        roster = Roster(replace(one, id=name, name=name, actions={}) for name, one in sheets.items())
        self.who, self.state, self.targets = who, replace(state, characters=roster, fight=None), [*sheets][1:]
        self.real_targets = targets

    def steps(self, lines: Sequence[ActionLine], typed: Options, first_only: bool = False) -> list[Step]:
        """The steps for some lines, with the options that were typed on `use`."""
        read = [self._sorted(line) for line in lines]
        for flag, texts in typed.items():
            for one in _takers(read, flag)[: 1 if first_only else None]:
                if flag == "--damage":
                    self._refuse_to_lose_types(one, texts[-1])
                one.take(flag, texts)
        known: dict[tuple[object, ...], Step] = {}  # Multiattack has the same line several times
        steps = []
        for one in read:
            line = one.line
            key = (line.verb, line.is_on_self, line.source.action.name, *line.source.values.values(), *one.positional)
            if (key := (*key, *as_words(one.options))) not in known:
                with _naming(line):
                    known[key] = Step.of(self._command(one))
            follows = tuple(pair for pair in _followed(line, known[key].command) if f"--{pair[0]}" not in typed)
            steps.append(known[key]._replace(link=line.link, share=line.share, follows=follows))
        return steps

    def _refuse_to_lose_types(self, one: _Sorted, total: str) -> None:
        """One total cannot stand for damage of two types, if a target minds either."""
        written = " ".join(one.options.get("--damage", one.positional))
        types = list(dict.fromkeys(re.findall(r"\[(\w+)\]", written)))
        for target in self.real_targets if types[1:] and "[" not in total else ():
            if minded := listed(kind for kind in types if target.minds_damage_of(kind)):
                cause = f"That damage is {listed(types)}, and {minded} counts differently for {target.name}."
                raise BadUsage(cause, f"Give each part: --damage {'+'.join(f'N[{kind}]' for kind in types)}.")

    def _sorted(self, line: ActionLine) -> _Sorted:
        is_rolled = line.verb == "attack" and rolls_to_attack(self.who, self.state)
        subjects = self.state.characters.among([SELF] if is_rolled or line.is_on_self else self.targets)
        verb = "hit" if line.verb == "attack" and not is_rolled else line.verb
        forms = commands_for(verb, (who.game for who in subjects))
        for who in self.real_targets if not forms else ():
            require_a_sheet(who, f"`{verb}`")
        with _naming(line):
            is_done_to_someone = any(issubclass(form, Each | Tending) for form in forms) and verb not in NEVER_A_LINE
            if not (is_done_to_someone or verb in ON_THE_RECORD):
                hint = "A line is in quotes, and is done to someone in their game, as `attack`, `save` and `heal` are."
                raise BadUsage(f"`{verb}` cannot be a line here.", hint)
            vocabulary: grammar.Forms = (*forms, *[AnyAttack] * (verb != line.verb))
            words, flags = [_as_far_as_known(word, line) for word in line.words], grammar.options_by_flag(vocabulary)
            if "--type" in words and "--type" not in flags and any(who.game != self.who.game for who in subjects):
                del words[words.index("--type") : words.index("--type") + 2]  # their game has no types of damage
            given = grammar.sort(line.verb, words, vocabulary)
        return _Sorted(line, given.positional, given.options, flags)

    def _command(self, read: _Sorted) -> Command:
        line, positional, options, flags = read
        if misplaced := listed(sorted(options.keys() & {"--secret", "--with"})):
            raise BadUsage(f"A line takes no {misplaced}.", "Give --secret to `use`. For --with, write `use ATTACK`.")
        usual = {switch: [""] for switch in line.switches} | {"--healer": [SELF]}
        has_a_source = line.verb not in ("attack", "check") and positional[:1] != ["death"]
        if has_a_source and (not line.is_on_self or line.verb == "heal" or "--concentration" in options):
            usual["--from"] = [SELF]
        names = [SELF] if line.is_on_self else self.targets
        if line.verb == "attack":
            names, usual["--with"] = [SELF, names[0]], [NO_SAVED_ATTACK]
        elif line.verb in ON_THE_RECORD:
            names, usual["--for"] = [], [SELF]
        else:
            names = [",".join(names)]
        options = {flag: texts for flag, texts in usual.items() if flag in flags} | options
        words = map(line.source.worked_out, [*positional, *as_words(options)])
        command, _ = ordinary.parse(line.verb, [*names, *words], self.state)
        command.check_words()
        return Mixed.of([_with_no_item_ids(part) for part in parts_of(command)])


def _followed(line: ActionLine, command: Command) -> Iterator[tuple[str, str]]:
    """The line's target and bonus, where either is simply one of the user's numbers."""
    who = line.source.who
    for flag, word in pairwise(line.words):
        if flag in ("--vs", "--bonus") and (found := re.fullmatch(r"\{(\w+)\}", word.lower())):
            is_a_number = found[1] not in line.source.values and who.modifier_called(found[1]) is None
            if is_a_number and all(flag[2:] in vars(part) for part in parts_of(command)):
                yield flag[2:], found[1]


def _as_far_as_known(word: str, line: ActionLine) -> str:
    """A word with its braces worked out, if they can be. If not, a typed option may yet take its place."""
    try:
        return line.source.worked_out(word)
    except Refusal:
        return word


def _takers(read: Sequence[_Sorted], flag: str) -> list[_Sorted]:
    """The lines that a typed option goes to: those that have it, and all that are like the first which could.

    So `--advantage` is for the attacks, and not for the save that follows each.
    """
    able = [one for one in read if flag in one.options] or [one for one in read if flag in one.flags]
    able = able or [one for one in read if one.line.verb in TAKES_AN_AMOUNT.get(flag, ())]
    if not able:
        hint = "Leave it out. A total that the table rolled is --damage, or --amount for healing."
        raise BadUsage(f"No line of that action takes {flag}.", hint if flag in TAKES_AN_AMOUNT else "Leave it out.")
    kind = able[0].line.verb, able[0].line.link
    return [one for one in read if flag in one.options or (one.line.verb, one.line.link) == kind]


@contextmanager
def _naming(line: ActionLine) -> Iterator[None]:
    """Say which line a fault in the words is in."""
    try:
        yield
    except Refusal as refusal:
        if refusal.about or line.source.action.name in refusal.cause:
            raise
        cause = f"In {line.source.action.name}, `{' '.join([line.verb, *line.words])[:100]}`: {refusal.cause}"
        is_usage = refusal.next.startswith(f"{line.verb} NAME")
        hint, next = ("See `$next`.", f"{line.verb} --help") if is_usage else (refusal.advice, refusal.next)
        raise BadUsage(cause, hint, next=next) from None


def _with_no_item_ids(command: Command) -> Command:
    """The same step may be played on several, each of whom has the item under an id of their own."""
    items = {
        field.name: getattr(command, field.name)
        for field in fields_of(type(command))
        if field.spelling.kind is Kind.ITEM
    }
    return command.but(**{name: Ref("", item.name) for name, item in items.items() if item})


def standing_steps(action: Action, who: Character, state: State) -> tuple[Step, ...]:
    """The steps of an action's `always` lines, which are played on whoever learns it."""
    is_a_feature = action.is_in_the_book and action.kind != "spell"
    if not (is_a_feature or any(ALWAYS in map(str.lower, line) for line in action.lines)):
        return ()
    lines = [line for line in Reading(action, who, state, is_a_trial=True).lines if line.is_standing]
    if any("--concentration" in line.words for line in lines):
        raise BadUsage("What is `always` so cannot need concentration.", "Write `self` in its place, and `use` it.")
    return tuple(StandIns(who, [], state).steps(lines, {}))
