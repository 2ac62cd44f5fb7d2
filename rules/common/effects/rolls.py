"""What bears on a roll. Every rule that rolls against a target asks here, and says only what an edge means."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from wyrdlog.ledger import notation
from wyrdlog.ledger.events import Applied, Tested
from wyrdlog.ledger.events.effects import AmountsAdded, EffectsRan, Modifier
from wyrdlog.projections.character import Character, Effect
from wyrdlog.rules.common.effects.endings import end_effect
from wyrdlog.rules.common.effects.shifts import NUMBER
from wyrdlog.rules.dice import AMOUNT, Throw
from wyrdlog.rules.turn import Purpose, Turn
from wyrdlog.wording import listed

T = TypeVar("T", bound=Tested)

ROLLS = ("attack", "check", "save")
ATTACKED = "attacked"
DAMAGE = "damage"
LOSES = "loses"
"""In a game with spells, `loses=spell` makes their next one come to nothing."""


class Boost(NamedTuple):
    """What one effect adds to one roll."""

    title: str
    value: str
    """An amount in dice notation, with its sign, or an edge such as "advantage"."""
    secret: bool = False
    """The effect is secret, or an NPC's."""

    def purpose(self, of_the_roll: str) -> Purpose:
        """The purpose of the effect's dice. It has the title, so a correction to another effect leaves them alone."""
        return Purpose(f"{dice_label(self.title)}, {of_the_roll}", self.secret)


def roll_of(purpose: str) -> str:
    """The purpose of the roll that an effect's die changes. For any other die, that is its own."""
    return purpose.rpartition(", ")[2]


def applied_by(boosts: Sequence[Boost], amounts: Sequence[int]) -> tuple[Applied, ...]:
    return tuple(
        Applied(boost.title, amount, secret=boost.secret) for boost, amount in zip(boosts, amounts, strict=True)
    )


def dice_label(title: str) -> str:
    return re.sub(r"[\s,]+", "-", title)


class Thrown(NamedTuple):
    """How the dice of a test fell."""

    rolls: tuple[int, ...]
    kept: int
    added: int
    """All that the bonus and the effects came to."""
    applied: tuple[Applied, ...]


class Bearing:
    """The bonus and the effects that bear on one roll. A rule makes one, throws with it, and records the test:

        bearing = Bearing(turn, who, "save", ["dex"], self.bonus)
        thrown = bearing.throw("save", "d20", lambda face, added: face + added >= target)
        bearing.record(Tried(total=thrown.kept + thrown.added, ...))

    `using` are the words that can narrow a change, such as the `dex` of `save.dex`. An attack has a `target`, and
    its damage comes from the same bearing, so that an attack with its damage is one use of an effect.
    """

    def __init__(
        self,
        turn: Turn,
        who: Character | None,
        roll: str,
        using: Collection[str] = (),
        bonus: int | str = 0,
        target: Character | None = None,
    ) -> None:
        self.turn, self.who = turn, who
        self.flat = bonus if isinstance(bonus, int) else 0
        self.amounts = [] if isinstance(bonus, int) else [Boost("bonus", bonus)]
        self.edges: list[Boost] = []
        """Each advantage or the like, for the game to read."""
        self.damage: list[Boost] = []
        self._applied: tuple[Applied, ...] = ()
        self._from_the_sheet: tuple[Applied, ...] = ()
        self._unspent: dict[tuple[str, str], tuple[int, bool]] = {}
        """For each effect with uses, by its bearer and key: how many this takes, and whether only for damage."""
        if who:
            self._gather(who, target, using, (roll, DAMAGE) if roll == "attack" else (roll,))
        if target and roll == "attack":
            self._gather(target, who, (), (ATTACKED,))

    def _gather(self, bearer: Character, other: Character | None, using: Collection[str], on: Collection[str]) -> None:
        for effect in bearer.effects_on(*on):
            if effect.against and not (other and other.id == effect.against):
                continue
            modifiers = [one for one in effect.modifiers if not one.only or one.only in using]
            times = min(self.turn.asked.plus.count(effect.title), effect.uses or 1) if effect.optional else 1
            for modifier in modifiers * times:
                kind = (
                    self.damage if modifier.on == DAMAGE else self.edges if modifier.operator == "=" else self.amounts
                )
                kind.append(Boost(effect.title, _signed(modifier), effect.secret or bearer.npc))
            if effect.optional and modifiers and times:
                self.turn.answered.add(effect.title)
            if effect.uses and modifiers and times:
                self._unspent.setdefault((bearer.id, effect.effect), (times, modifiers[0].on == DAMAGE))

    def takes_from_the_sheet(self, number_on: Callable[[Any], int], under: bool = False) -> None:
        """Say how the rule gets its own term from the roller's sheet, so that players see no secret effect's share.

        The term is part of the total or, in a game that rolls `under`, of the target.
        """
        who = self.who
        if not who or all(in_all == in_the_open for in_all, in_the_open in who.shifts.values()):
            return
        if share := number_on(who) - number_on(who.veiled()):
            title = listed(effect.title for effect in who.effects_on(NUMBER) if effect.secret)
            self._from_the_sheet = (Applied(title, 0 if under else share, share if under else 0, secret=True),)

    def throw(
        self,
        purpose: str,
        dice: str,
        reading: Callable[[int, int], Hashable],
        times: int = 1,
        keep: Callable[[Sequence[int]], int] = max,
        times_in_the_open: int | None = None,
        under: bool = False,
    ) -> Thrown:
        """Roll the dice, `times` over, and then each amount.

        `reading` is all that the rule takes from the kept roll and what is added: the odds branch only on that.
        In a game that rolls `under`, what is added goes on the target.
        """
        turn, texts = self.turn, tuple(boost.value for boost in self.amounts)
        throw = Throw(dice, texts, lambda kept, added: reading(kept, added + self.flat), times, keep)
        has_dice = any(map(notation.has_dice, texts))
        if has_dice and (settled := turn.dice.settle(throw)):
            rolls, amounts = (settled[0],) * times, settled[1]
        else:
            fixed = None if has_dice else sum(map(notation.constant, texts))
            rolls = tuple(self._roll(purpose, throw, fixed, times if times_in_the_open is None else times_in_the_open))
            notations = [(boost.purpose(purpose), boost.value) for boost in self.amounts]
            amounts = turn.totals(self.who, notations) if notations else ()
        self._applied = applied_by(self.amounts, amounts)
        if under:
            self._applied = tuple(one._replace(amount=0, moved=one.amount) for one in self._applied)
        return Thrown(rolls, keep(rolls), self.flat + sum(amounts), self._applied)

    def _roll(self, purpose: str, throw: Throw, added: int | None, times_in_the_open: int) -> Iterator[int]:
        """Each roll of a test's own dice. `added` is what the amounts come to, unless they have dice too."""
        term = notation.parse(throw.dice)
        for number in range(throw.times):
            with self.turn.in_secret(number >= times_in_the_open):
                if isinstance(term, notation.Term) and term.is_plain and term.dice == 1:
                    reading = None if added is None else lambda face: throw.reading(face, added)
                    roll = self.turn.roll(self.who, purpose, term.sides, reading)
                else:
                    roll = self.turn.total(self.who, purpose, throw.dice)
            yield roll

    def record(self, tested: T) -> T:
        """Emit a test, and spend a use of each effect on it. A test with no `applied` gets that of the last throw."""
        tested = tested.but(applied=(*self._from_the_sheet, *(tested.applied or self._applied)))
        self.turn.emit(tested)
        self.use_up()
        return tested

    def use_up(self, for_damage: bool = False) -> None:
        for (id, key), (times, is_only_for_damage) in list(self._unspent.items()):
            bearer = self.turn.sheet(id)
            if (for_damage or not is_only_for_damage) and self._unspent.pop((id, key)) and key in bearer.effects:
                _use(self.turn, bearer, bearer.effects[key], times)

    # An attack's damage

    def roll_damage(self) -> int:
        """Roll what effects add to the damage of a hit. Call it straight after rolling the damage itself."""
        notations = [(boost.purpose(DAMAGE), boost.value) for boost in self.damage]
        return self.record_damage(self.turn.totals(self.who, notations))

    def record_damage(self, amounts: Sequence[int]) -> int:
        """For a game that rolls `damage` in its own way: record what each came to, and return their sum."""
        if self.damage and self.who:
            self.turn.emit(AmountsAdded(who=self.who.id, applied=applied_by(self.damage, amounts)))
            self.use_up(for_damage=True)
        return sum(amounts)

    def set_damage_aside(self, damage: str) -> None:
        """Keep whatever faces the table gave for the damage of an attack that missed."""
        self.turn.set_aside(self.who, Purpose(AMOUNT), damage)
        for boost in self.damage:
            self.turn.set_aside(self.who, boost.purpose(DAMAGE), boost.value)


def _signed(modifier: Modifier) -> str:
    if modifier.operator != "-=":
        return modifier.value
    return re.sub(r"^([^\[]*)", r"-(\1)", modifier.value)  # any label stays last


def _use(turn: Turn, bearer: Character, effect: Effect, times: int) -> None:
    if effect.uses and effect.uses > times:
        turn.emit(
            EffectsRan(who=bearer.id, effects=(effect.effect,), amount=times, counter="uses", secret=effect.secret)
        )
    else:
        end_effect(turn, bearer, effect, "used")
