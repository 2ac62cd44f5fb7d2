"""The state: the whole table at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from wyrdlog.projections.character import Character
from wyrdlog.projections.fight import Fight
from wyrdlog.projections.roster import Roster


@dataclass
class State:
    title: str = ""
    game: str = ""
    rules: dict[str, str] = field(default_factory=dict)
    """The house rules."""
    in_session: bool = False
    characters: Roster = field(default_factory=Roster)

    # No rule may read these three, so a correction that moves only them need not decide later entries again.
    session: int = 0
    clock: int = 0
    """Game time, in seconds."""
    fight: Fight | None = None

    @property
    def acting(self) -> Character | None:
        """The character whose turn it is. In the players' state, which has no NPCs, an NPC's turn gives None."""
        return self.characters.get(self.fight.turn) if self.fight else None

    def turn_facts(self) -> dict[str, object]:
        """The turn, the round and any timing track's count, as a reply's JSON gives them."""
        who, fight = self.acting, self.fight
        count = {"count": fight.count_now} if fight and fight.count_now is not None else {}
        return {"turn": who.name if who else None, "round": fight.round if fight else None, **count}

    def setting(self) -> tuple[object, ...]:
        """What decides a rule's outcome besides the characters, as one hashable value."""
        return (self.game, frozenset(self.rules.items()), self.in_session)

    def is_identical_to(self, other: "State") -> bool:
        """Whether two states are equal, with everything in the same order too."""
        ours, theirs = self.characters.values(), other.characters.values()
        return self == other and all(a.frozen() == b.frozen() for a, b in zip(ours, theirs, strict=True))

    def fork(self) -> "State":
        """A copy that can be changed without changing this state. It costs little, however many are in play."""
        copy = object.__new__(State)  # `replace` would read each field, and a rule's state refuses three of them
        copy.__dict__ = vars(self) | {"characters": self.characters.fork()}
        return copy

    def only(self, ids: Iterable[str]) -> "State":
        """A copy of the state with only these characters in play."""
        self.characters.share()
        return replace(self, characters=Roster(self.characters.among(ids)))
