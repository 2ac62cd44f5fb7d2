"""Omens: a game whose verbs read what no shipped game's do, and declare nothing. Each works on anyone's sheet."""

import sys

from wyrdlog import gamekit as kit

HOUR = 3600


class Omen(kit.Each):
    def suits(self, who):
        return True


class Toll(Omen):
    """They die unless they have four obols."""

    tag = "omens.toll"

    def each(self, turn, who):
        if "obol" not in who.counts or who.counts["obol"].left < 4:
            turn.emit(kit.Died(who=who.id, cause="the toll"))


class Tithe(Omen):
    """They die if all that they count comes to more than four."""

    tag = "omens.tithe"

    def each(self, turn, who):
        if sum(count.left for count in {**who.counts}.values()) > 4:
            turn.emit(kit.Died(who=who.id, cause="the tithe"))


class Doom(Omen):
    """They die unless someone is concentrating."""

    tag = "omens.doom"

    def each(self, turn, who):
        if not any(getattr(other, "concentration", "") for other in turn.state.characters.values()):
            turn.emit(kit.Died(who=who.id, cause="doom"))


class Curse(Omen):
    """It lasts 1d6 hours."""

    tag = "omens.curse"
    rolls = True

    def each(self, turn, who):
        turn.emit(kit.TimerStarted(who=who.id, timer="Curse", seconds=turn.roll(who, "curse", 6) * HOUR))


class Reap(Omen):
    """They die if their curse has five hours left."""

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


MECHANICS = kit.Mechanics(rules_version=1, commands=(Toll, Tithe, Doom, Curse, Reap, Fumble))
GAME = kit.Game(title="Omens", events=sys.modules[__name__], sheet=kit.Character, mechanics=MECHANICS)
