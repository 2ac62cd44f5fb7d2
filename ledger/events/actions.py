"""What someone can do, in every game. The tags, field names and defaults here are stored, and never change."""

from typing import Literal, NamedTuple, Self

from wyrdlog.ledger.events import Event, Secretive

Words = tuple[str, ...]
ActionKind = Literal["action", "bonus", "reaction", "legendary", "trait", "spell"]


class SavedAttack(NamedTuple):
    """The `attack` line that an action begins with. Format 1 stored these, and had no other actions."""

    name: str
    damage: str
    options: Words = ()
    """The other options of `attack`, as typed words."""

    def as_an_action(self) -> "Action":
        return Action(self.name, (("attack", "--damage", self.damage, *self.options),))


class Cost(NamedTuple):
    thing: str
    """A count, one of the sheet's numbers, or an item."""
    amount: int = 1


class Action(NamedTuple):
    """A name, a cost, and some ordinary lines without their names."""

    name: str
    lines: tuple[Words, ...] = ()
    costs: tuple[Cost, ...] = ()
    kind: ActionKind = "action"
    leaves: str = ""
    """What its lines do not do, and the table must."""
    is_aimed: bool = False
    """Whether it is for others, and so does not fall on its user when no target is named."""
    is_in_the_book: bool = False
    """Whether its lines are those of the game's book, which are looked up at each use. Its own costs are added."""
    level: int = 0
    """For a spell in the book, the level at which they cast it, if not its own. For a feature, their level in its
    class, if not their whole level."""

    @property
    def attack(self) -> SavedAttack | None:
        """Its first line, if that is an `attack`."""
        verb, *options = self.lines[0] if self.lines else [""]
        if verb != "attack":
            return None
        at = options.index("--damage") if "--damage" in options[:-1] else len(options)
        return SavedAttack(self.name, "".join(options[at + 1 : at + 2]), (*options[:at], *options[at + 2 :]))

    @property
    def is_only_an_attack(self) -> bool:
        """Whether one `attack` says all of it, with nothing to work out."""
        is_one_line = len(self.lines) == 1 and not any("{" in word for word in self.lines[0])
        return is_one_line and self.lines[0][0] == "attack" and not (self.costs or self.leaves)


class Armed(Event):
    tag = "armed"
    name: str
    damage: str
    options: Words = ()


class Learned(Event):
    tag = "learned"
    action: Action


class Forgot(Event):
    tag = "forgot"
    name: str


class ActionUsed(Secretive):
    """The first event of a `use`. It is secret where it only names the attack of an NPC."""

    tag = "action-used"
    name: str
    level: int = 0
    """The level of a spell that is cast higher than its own."""
    is_a_reaction: bool = False
    is_in_sight: bool = False
    """It is an NPC's reaction to a blow in which players saw their name."""
    is_lost: bool = False
    """It is a spell that was countered."""
    leaves: str = ""
    """What its lines do not do, and the table must."""

    def as_an_npcs(self) -> Self:
        """Players know an NPC's action by its name alone."""
        return self.but(level=0, leaves="")
