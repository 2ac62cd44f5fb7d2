"""The whole table at one moment."""

from dataclasses import dataclass, field

from projections.character import Character


@dataclass
class State:
    title: str = ""
    game: str = ""
    rules: dict[str, str] = field(default_factory=dict)
    in_session: bool = False
    characters: dict[str, Character] = field(default_factory=dict)
    """Those in play, by id, in the order added."""
    # No rule reads these two, so a correction that moves them disturbs nothing else.
    session: int = 0
    clock: int = 0

    def setting(self) -> tuple[object, ...]:
        """All that a rule can read, the characters aside."""
        return (self.game, frozenset(self.rules.items()), self.in_session)

    def fork(self) -> "State":
        """A state that shares its characters with this one. Copy one before changing it."""
        twin = object.__new__(State)
        twin.__dict__ = vars(self) | {"characters": self.characters.copy()}
        return twin

    def clone(self) -> "State":
        twin = self.fork()
        twin.characters = {id: who.copy() for id, who in self.characters.items()}
        return twin
