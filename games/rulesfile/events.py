"""Events of a character whose game is a rules file. They name numbers and statuses as the file does."""

from typing import Literal

from wyrdlog.gamekit import Attempted, Event, Harmed, Tested


class Hurt(Harmed):
    tag = "rulesfile.hurt"
    changes: dict[str, int]
    is_hit: bool = False
    stopped: int = 0
    """The damage that armour stopped."""

    @property
    def is_a_blow(self) -> bool:
        return self.is_hit


class Moved(Event):
    """Numbers changed, in a way that is not harm."""

    tag = "rulesfile.moved"
    changes: dict[str, int]


class StatusChanged(Event):
    tag = "rulesfile.status-changed"
    lasts = True
    status: str


class CountdownBegan(Event):
    tag = "rulesfile.countdown-began"
    countdown: str
    seconds: int


class CountdownEnded(Event):
    tag = "rulesfile.countdown-ended"
    countdown: str
    ran_out: bool = False


class RestSpoiled(Event):
    """A rest did not bring what it would have, because of a state that they are in."""

    tag = "rulesfile.rest-spoiled"
    state: str


class Aided(Event):
    tag = "rulesfile.aided"


class Tried(Tested):
    tag = "rulesfile.tried"
    purpose: str
    number: str = ""
    dice: str
    rolled: int
    under: bool = False
    against: str = ""
    """The name of whoever was attacked."""
    target_is: Literal["open", "private"] = "open"
    """The target is private when it comes from an NPC's sheet."""

    def veiled(self) -> Event:
        return self.veiled_for_an_npc() if self.target_is == "private" else self

    def veiled_for_an_npc(self) -> Event:
        if not self.against:
            return self
        return Attempted(**{name: getattr(self, name) for name in Attempted.__struct_fields__})

    @property
    def spare(self) -> int:
        return self.target - self.total if self.under else self.total - self.target
