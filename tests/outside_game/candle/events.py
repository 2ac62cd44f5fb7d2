"""What can happen to a candle."""

from wyrdlog.gamekit import Event, Harmed, Tested


class Dimmed(Harmed):
    tag = "candle.dimmed"
    lost: int


class Kindled(Event):
    tag = "candle.kindled"
    gained: int


class Checked(Tested):
    tag = "candle.checked"
    face: int
