"""Omens: a game whose verbs read what no shipped game's do, and declare nothing. Each works on anyone's sheet."""

import sys

from wyrdlog import gamekit as kit

HOUR = 3600


class Omen(kit.Each):
    def suits(self, who):
        return True


class Toll(Omen):
    """The target dies unless they have four obols."""

    tag = "omens.toll"

    def each(self, turn, who):
        if "obol" not in who.counts or who.counts["obol"].left < 4:
            turn.emit(kit.Died(who=who.id, cause="the toll"))


class Tithe(Omen):
    """The target dies if their counts add up to more than four."""

    tag = "omens.tithe"

    def each(self, turn, who):
        if sum(count.left for count in {**who.counts}.values()) > 4:
            turn.emit(kit.Died(who=who.id, cause="the tithe"))


class Doom(Omen):
    """The target dies unless someone is concentrating."""

    tag = "omens.doom"

    def each(self, turn, who):
        if not any(getattr(other, "concentration", "") for other in turn.state.characters.values()):
            turn.emit(kit.Died(who=who.id, cause="doom"))


class Curse(Omen):
    """The target is cursed for 1d6 hours."""

    tag = "omens.curse"
    rolls = True

    def each(self, turn, who):
        turn.emit(kit.TimerStarted(who=who.id, timer="Curse", seconds=turn.roll(who, "curse", 6) * HOUR))


class Reap(Omen):
    """The target dies if their curse has five hours left."""

    tag = "omens.reap"

    def each(self, turn, who):
        if who.timers.get("Curse", 0) >= 5 * HOUR:
            turn.emit(kit.Died(who=who.id, cause="the curse"))


class Fumble(Omen):
    """On a 1 in 4, everyone else dies."""

    tag = "omens.fumble"
    rolls = True

    def each(self, turn, who):
        if turn.roll(who, "fumble", 4) == 1:
            for id in [other.id for other in turn.state.characters.values() if other.id != who.id and not other.dead]:
                turn.emit(kit.Died(who=id, cause="a fumble"))


class Lot(Omen):
    """Each in turn rolls 1d4, and on a 1 is marked. Wick dies instead if someone has been marked before him."""

    rolls = True

    def each(self, turn, who):
        if who.name == "Wick" and self.is_anyone_marked(turn):
            turn.emit(kit.Died(who=who.id, cause="the lot"))
        elif turn.roll(who, "lot", 4) == 1:
            turn.emit(kit.TimerStarted(who=who.id, timer="Mark", seconds=HOUR))


class Draw(Lot):
    """A `Lot` that looks for a mark on the sheets."""

    tag = "omens.draw"

    def is_anyone_marked(self, turn):
        return any("Mark" in other.timers for other in turn.state.characters.values())


class Cast(Lot):
    """A `Lot` that looks for a mark among the entry's events."""

    tag = "omens.cast"

    def is_anyone_marked(self, turn):
        return any(type(event) is kit.TimerStarted for event in turn.events)


MECHANICS = kit.Mechanics(rules_version=1, commands=(Toll, Tithe, Doom, Curse, Reap, Fumble, Draw, Cast))
GAME = kit.Game(title="Omens", events=sys.modules[__name__], sheet=kit.Character, mechanics=MECHANICS)
