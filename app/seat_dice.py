"""The dice of a seat's line."""

from wyrdlog.app import questions
from wyrdlog.app.access.permissions import Table
from wyrdlog.app.questions import Question
from wyrdlog.ledger.notation import face_name, read_face
from wyrdlog.projections.state import State
from wyrdlog.rules.command import Command
from wyrdlog.rules.dice import Call, DiceRefusal, Face, Key, Reading
from wyrdlog.rules.live_dice import WHO_ROLLS, DieWanted, checked_face
from wyrdlog.rules.pending_dice import HeldDice
from wyrdlog.wording import counted, listed


class SpareFaces(DiceRefusal):
    """A seat gave too many faces. It is no `ExtraFaces`, which would let them replace all the dice that are pending."""


class SeatDice(HeldDice):
    """A seat gives only its own characters' dice, and cannot take one back. The program rolls any other.

    Being asked for damage shows that a face would hit. If another could then be tried in its place, or spare
    faces could get the line refused, a foe's armour could be found with nothing written.
    """

    def __init__(self, faces: list[str], table: Table, command: Command) -> None:
        super().__init__(faces, table.seat.id)
        self.who_rolls = WHO_ROLLS.under(table.state.rules)
        self._names = {who.name for who in table.theirs.values()}
        self._names_an_npc = any(who.npc for who in table.named_by(command))
        self._theirs: dict[Key, Face] = {}
        """Their own dice, in the order that the rules called for them."""

    def _is_theirs(self, call: Call) -> bool:
        """A reaction plays other entries again, and some of those may be secret."""
        return call.is_players and call.name in self._names and call.place == self.new_entry

    def has(self, call: Call) -> bool:
        return super().has(call) if self._is_theirs(call) else self._slot(call) in self.given

    def face(self, call: Call, reading: Reading | None = None) -> Face:
        if self._is_theirs(call):
            face = self._theirs[call.key] = super().face(call)._replace(typed=self.who_rolls != "auto")
            die = call._replace(key=call.key._replace(occasion=""))  # which may name an NPC
            self.in_words[call.key] = f"{face_name(call.sides, face.value)} on the {die}"
            return face
        if not self.has(call):
            self.roll(call)
        return self.given[self._slot(call)]

    def answer(self, call: Call, text: str) -> None:
        """Keep a face as if the program had rolled it, so that it waits among the pending dice."""
        self.given[self._slot(call)] = Face(checked_face(text, call.sides, str(call)))

    def so_far(self) -> list[tuple[Key, Face]]:
        """Every die that the line has had, whoever rolled it."""
        return [(key, self._theirs.get(key, face)) for (place, key), face in self.given.items() if not place]

    def refuse_extra_faces(self) -> None:
        """The refusal counts only their own dice, since any other may be a secret effect's."""
        spare = [*self.typed, *(f"{name}={face}" for name, face in self.named)]
        if spare and not self._names_an_npc:
            theirs = counted(len(self._theirs), "die", "dice")
            raise SpareFaces(
                f"That calls for {theirs} of yours, so nothing needs the {listed(spare)}.", "Give fewer dice."
            )

    def without_repeats(self) -> list[str] | None:
        """The faces that are new, if the spare ones come of beginning with those that were pending. Otherwise None."""
        repeated = len(self.typed) + len(self.named)
        pairs = zip(self.faces[:repeated], self._theirs.items(), strict=False)
        are_the_same = [read_face(text.rpartition("=")[2], key.sides) == face.value for text, (key, face) in pairs]
        is_whole = len(self.faces) == len(self._theirs)
        return self.faces[repeated:] if is_whole and all(are_the_same) else None


def asking_for(wanted: DieWanted, command: Command, state: State) -> Question:
    """The faces so far are pending in the ledger, so the answer carries only the next one."""
    theirs = questions.as_its_player_is_asked(wanted, questions.dice_left(wanted, command, state))
    fields = {**questions.of_a_die(wanted), **theirs, "faces": [], "is_held": True, "for_seat": None, "entry": None}
    hint = "Roll it, and give the same line with --dice and that face alone."
    if given := wanted.live_dice.faces:
        hint = f"The {listed(given)} that you gave will be used. {hint}"
    return Question(wanted.cause, hint, fields)
