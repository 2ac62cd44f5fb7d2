"""A line of an action as it is stored, and whom each one reaches.

A step's command names only `self` and `target`. The real ids are put in as it is played, so a step holds nothing that a
merge must renumber, and a correction that turns a miss into a hit brings the lines after it into play.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from wyrdlog.ledger.events import Tested
from wyrdlog.projections.character import Character
from wyrdlog.projections.state import State
from wyrdlog.rules import command_codec
from wyrdlog.rules.command import Command, NotApplicable, alive
from wyrdlog.rules.command_codec import Mixed, parts_of
from wyrdlog.rules.common.effects.terms import UNTOLD, Afflicting
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Kind, Ref, fields_of
from wyrdlog.rules.turn import Asked, Later, Turn

SELF, TARGET = "self", "target"
Link = Literal["", "then", "else"]

_load = lru_cache(maxsize=1024)(command_codec.load)


@lru_cache(maxsize=1024)
def _is_for_others(tag: str, text: str) -> bool:
    return TARGET in _load(tag, text).named(Kind.NAMES, Kind.NAME, Kind.SOURCE)


class Step(NamedTuple):
    tag: str
    text: str
    """Its command's JSON."""
    link: Link = ""
    share: int = 0
    """If it is for one target only, which: 1 for the first that was named. The count goes round."""
    follows: tuple[tuple[str, str], ...] = ()
    """Each field that is one of the user's numbers, with that number's name. So a correction to a DC reaches it."""

    @classmethod
    def of(cls, command: Command, link: Link = "") -> "Step":
        return cls(command.stored_tag(), command_codec.dump(command), link)

    @property
    def command(self) -> Command:
        return _load(self.tag, self.text)

    @property
    def is_for_others(self) -> bool:
        return _is_for_others(self.tag, self.text)

    @property
    def picks_targets(self) -> bool:
        """Whether this step decides whom a later `then` or `else` reaches. Any other step leaves that as it was."""
        return parts_of(self.command)[0].answers or (self.is_for_others and not self.link)


class Terms(NamedTuple):
    """What a `use` gives to each of its lines that has a field of the same name."""

    turn_of: str = ""
    spell: str = ""
    """What its user concentrates on."""
    secret: bool = False


class Playing(NamedTuple):
    """How far one user has got with their steps. The rest depends only on this and the sheets."""

    steps: tuple[Step, ...]
    user: str
    targets: tuple[str, ...]
    terms: Terms
    afterwards: Later | None
    """All that the command does after these steps, or None if it cannot say."""
    living: tuple[str, ...] = ()
    """The targets who were alive as it began."""
    reached: tuple[str, ...] = ()
    """The targets whom the latest roll hit, or who failed its save. `then` reaches them."""
    spared: tuple[str, ...] = ()
    """The other targets of that roll. `else` reaches them."""
    next: int = 0
    stands: bool = False
    """Whether any step has had an effect. In an action that is for targets, only an effect on a target counts."""

    def begin(self, turn: Turn) -> None:
        living = tuple(id for id in self.targets if not turn.sheet(id).dead)
        _go_on(turn, self._replace(living=living, reached=living))

    def after_a_step(self, turn: Turn, skipped: list[NotApplicable]) -> "Playing":
        """Play the next step. Where it has nothing to do, the reason is added to `skipped`."""
        step, later = self.steps[self.next], self.steps[self.next + 1 :]
        is_read = next((bool(one.link) for one in later if one.link or one.picks_targets), False)
        counts = step.is_for_others or not any(one.is_for_others for one in self.steps if not one.link)
        groups, caught, stands = list(self._groups(turn, step)), dict[str, bool](), self.stands
        for at, group in enumerate(groups):
            is_followed = bool(self.afterwards) or at < len(groups) - 1 or any(one.link != "then" for one in later)
            label = f"line {self.next + 1}" * bool(self.next) + f" target {at + 1}" * bool(at)
            with turn.stretch((self, stands, *groups[at:], *caught.items())):
                if at and stands:
                    turn.checkpoint("target")
                try:
                    caught |= self._play(turn, step, group, label.strip(), is_read, is_followed)
                    stands |= counts
                except NotApplicable as reason:
                    skipped.append(reason)
        now = self._replace(next=self.next + 1, stands=stands)
        if not step.picks_targets:
            return now
        reached = tuple(id for id, is_caught in caught.items() if is_caught)
        return now._replace(reached=reached, spared=tuple(id for id in caught if id not in reached))

    def _groups(self, turn: Turn, step: Step) -> Iterator[tuple[str, ...]]:
        """The targets of each play of a step: all together, unless its command takes only one."""
        command, roster = parts_of(step.command)[0], turn.state.characters
        takes_the_dead = isinstance(command, Each) and command.acts_on_the_dead()
        ids = {"then": self.reached, "else": self.spared, "": self.targets}[step.link]
        if step.share and (among := ids if takes_the_dead else self.living):
            ids = (among[(step.share - 1) % len(among)],)
        if roster[self.user].dead or (vars(command).get("concentration") and not roster[self.user].concentrating_on):
            return
        if not step.is_for_others:
            yield from [ids] if ids or not step.link else []
        elif ids := tuple(id for id in dict.fromkeys(ids) if takes_the_dead or not roster[id].dead):
            yield from zip(ids) if TARGET in command.named(Kind.NAME, Kind.SOURCE) else [ids]

    def _play(
        self, turn: Turn, step: Step, group: tuple[str, ...], label: str, is_read: bool, is_followed: bool
    ) -> dict[str, bool]:
        """Play a step once. With `is_read`, return for each target whether they were hit or failed the save."""
        outer = turn.asked
        command = self.bound(turn.state, step, group)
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
        return dict.fromkeys(group, tests.get(self.user) is (first.verb() != "save"))  # the user's own roll

    def bound(self, state: State, step: Step, group: tuple[str, ...]) -> Command:
        """A step's command, with real ids in place of `self` and `target`, and the user's numbers as they now are."""
        now = {field: state.characters[self.user].number(name) for field, name in step.follows}
        figures = {field: value for field, value in now.items() if value is not None}
        return Mixed.of([part.but(**self._names(state, part, group), **figures) for part in parts_of(step.command)])

    def _names(self, state: State, command: Command, group: tuple[str, ...]) -> dict[str, Any]:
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
                is_hidden = self.terms.secret and isinstance(command, Afflicting)  # their own sheet will show it
                changes[field.name] = Ref(one[value.id], UNTOLD if is_hidden else state.characters[one[value.id]].name)
        return changes


def _go_on(turn: Turn, playing: Playing) -> None:
    """Play the remaining steps, and skip any with nothing to do. Refuse if nothing is done to any target."""
    skipped = list[NotApplicable]()
    while playing.next < len(playing.steps):
        playing = playing.after_a_step(turn, skipped)
        if playing.stands and playing.afterwards is not None:
            more = ((_go_on, (playing,)),) if playing.next < len(playing.steps) else ()
            turn.pause(more + playing.afterwards)
    if playing.steps and not playing.stands:
        if skipped:
            raise skipped[0]
        alive(turn, playing.targets[0])


def play_on_themselves(turn: Turn, steps: tuple[Step, ...], who: Character) -> None:
    Playing(steps, who.id, (who.id,), Terms(), None).begin(turn)
