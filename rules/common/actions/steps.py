"""A line of an action as it is stored, and whom each one reaches.

A step's command names only `self` and `target`. The real ids are put in as it is played, so a step holds nothing that a
merge must renumber, and a correction that turns a miss into a hit brings the lines after it into play.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from wyrdlog.ledger.events import Tested
from wyrdlog.projections.character import Character
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, NotApplicable, alive
from wyrdlog.rules.command_codec import Mixed, parts_of
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Kind, Ref, fields_of
from wyrdlog.rules.turn import Asked, Turn

SELF, TARGET = "self", "target"
Link = Literal["", "then", "else"]

_load = lru_cache(maxsize=1024)(command_codec.load)


class Step(NamedTuple):
    tag: str
    text: str
    """Its command's JSON."""
    link: Link = ""
    share: int = 0
    """If it is for one target only, which: 1 for the first that was named. The count goes round."""

    @classmethod
    def of(cls, command: Command, link: Link = "") -> "Step":
        return cls(command.stored_tag(), command_codec.dump(command), link)

    @property
    def command(self) -> Command:
        return _load(self.tag, self.text)


class Terms(NamedTuple):
    """What a `use` gives to each of its lines that has a field of the same name."""

    turn_of: str = ""
    spell: str = ""
    """What its user concentrates on."""
    secret: bool = False


class Steps:
    """Plays some steps for one user. `reached` is whom the latest roll caught, and `spared` whom it did not."""

    def __init__(self, turn: Turn, user: str, targets: Sequence[str], terms: Terms) -> None:
        self.turn, self.user, self.targets, self.terms = turn, user, tuple(targets), terms
        self.living = tuple(id for id in targets if not turn.sheet(id).dead)
        self.reached, self.spared = self.living, tuple[str, ...]()

    def play(self, steps: Sequence[Step], is_last: bool = True) -> None:
        """A line with nothing to do is skipped. If that leaves nothing done to any target, the whole is refused."""
        turn, skipped, done = self.turn, list[NotApplicable](), set[bool]()
        for index, step in enumerate(steps):
            later, is_for_others = steps[index + 1 :], names_a_target(step.command)
            is_read = any(one.link for one in later)
            groups, caught = list(self._groups(step)), dict[str, bool]()
            for at, group in enumerate(groups):
                is_followed = not is_last or at < len(groups) - 1 or any(one.link != "then" for one in later)
                label = f"line {index + 1}" * bool(index) + f" target {at + 1}" * bool(at)
                progress = (self.user, index, *groups[at:], self.reached, self.spared, *caught.items())
                with turn.stretch((*progress, *done, bool(skipped))):
                    if index or at:
                        turn.checkpoint("line")
                    try:
                        caught |= self._play(step, group, label.strip(), is_read, is_followed)
                        done.add(is_for_others)
                    except NotApplicable as reason:
                        skipped.append(reason)
            if parts_of(step.command)[0].answers or (is_for_others and not step.link):
                self.reached = tuple(id for id, is_caught in caught.items() if is_caught)
                self.spared = tuple(id for id, is_caught in caught.items() if not is_caught)
        if steps and not (
            True in done if any(names_a_target(step.command) for step in steps if not step.link) else done
        ):
            if skipped:
                raise skipped[0]
            alive(turn, self.targets[0])

    def _groups(self, step: Step) -> Iterator[tuple[str, ...]]:
        """The targets of each play of a step: all together, unless its command takes only one."""
        command, roster = parts_of(step.command)[0], self.turn.state.characters
        takes_the_dead = isinstance(command, Each) and command.acts_on_the_dead()
        ids = {"then": self.reached, "else": self.spared, "": self.targets}[step.link]
        if step.share and (among := ids if takes_the_dead else self.living):
            ids = (among[(step.share - 1) % len(among)],)
        if roster[self.user].dead or (vars(command).get("concentration") and not roster[self.user].concentrating_on):
            return
        if not names_a_target(command):
            yield from [ids] if ids or not step.link else []
        elif ids := tuple(id for id in dict.fromkeys(ids) if takes_the_dead or not roster[id].dead):
            yield from zip(ids) if TARGET in command.named(Kind.NAME, Kind.SOURCE) else [ids]

    def _play(
        self, step: Step, group: tuple[str, ...], label: str, is_read: bool, is_followed: bool
    ) -> dict[str, bool]:
        """Play a step once. If a later line asks, say of each of the group whether it caught them."""
        turn, outer = self.turn, self.turn.asked
        command = Mixed.of([self._bound(part, group) for part in parts_of(step.command)])
        first = parts_of(command)[0]
        turn.asked = Asked(command.stored_tag(), first.meaning or 1, outer.plus, is_followed)
        try:
            with turn.another_line(label):
                command.decide(turn)
                events = turn.events[turn.line_began :] if is_read and first.answers else []
        finally:
            turn.asked = outer
        turn.settle()
        tests = {event.who: event.success for event in reversed(events) if isinstance(event, Tested)}
        if not tests:
            return dict.fromkeys(group if is_read else (), True)
        if SELF not in step.command.named(Kind.NAMES, Kind.NAME):  # their own saves
            return {id: not tests[id] for id in group if id in tests}
        return dict.fromkeys(group, tests.get(self.user) is names_a_target(step.command))  # an attack, or `self save`

    def _bound(self, command: Command, group: tuple[str, ...]) -> Command:
        """A command with real ids in place of `self` and `target`."""
        one = {SELF: self.user, TARGET: group[0] if group else self.user}
        changes: dict[str, Any] = {name: term for name, term in self.terms._asdict().items() if name in vars(command)}
        if "spell" in changes and not vars(command).get("concentration"):
            del changes["spell"]
        for field in fields_of(type(command)):
            value, kind = getattr(command, field.name), field.spelling.kind
            if kind is Kind.NAMES and value:
                changes[field.name] = (self.user,) if SELF in value else group
            elif kind is Kind.NAME and value:
                changes[field.name] = one[value]
            elif kind is Kind.SOURCE and value and value.id:
                changes[field.name] = Ref(one[value.id], self.turn.state.characters[one[value.id]].name)
        return command.but(**changes)


def names_a_target(command: Command) -> bool:
    return TARGET in command.named(Kind.NAMES, Kind.NAME, Kind.SOURCE)


def play_on_themselves(turn: Turn, steps: Sequence[Step], who: Character) -> None:
    Steps(turn, who.id, [who.id], Terms()).play(steps)
