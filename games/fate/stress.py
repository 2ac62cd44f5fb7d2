"""A hit: absorbed by one stress box and any consequences, as the player chooses, or else taken out."""

from itertools import combinations
from typing import Annotated

from wyrdlog import gamekit as kit
from wyrdlog.games.fate import events
from wyrdlog.games.fate.events import Track
from wyrdlog.games.fate.sheet import Sheet

ABSORBS: dict[kit.Severity, int] = {"mild": 2, "moderate": 4, "severe": 6, "extreme": 8}


def open_slots(who: Sheet, track: Track | None = None) -> list[kit.Severity]:
    """The severities that a character could still take. An extreme consequence needs an aspect to replace."""
    slots = [severity for severity in ABSORBS for _ in kit.free_consequence_slots(who, severity, track)]
    return [severity for severity in slots if severity != "extreme" or kit.replaceable_aspects(who)]


def refuse_if_out(who: Sheet) -> None:
    if who.taken_out:
        raise kit.NotApplicable(f"{who.name} is taken out.", "They are back when `$next` ends this one.", next="scene")


class Hit(kit.Each):
    """The player chooses how to absorb it: one box, and any consequences (2, 4, 6 or 8 shifts each).

    wyrdlog hit Cynere 6 --box 2 --moderate "Deep cut"
    wyrdlog hit Cynere 9 --mental --out
    """

    tag = "fate.hit"
    rolls = True
    shifts: Annotated[str, kit.Word("SHIFTS", kit.Kind.AMOUNT)]
    source: kit.Source = None
    mental: Annotated[bool, kit.Option("To the mental track, not the physical.")] = False
    box: Annotated[kit.Natural, kit.Option("Check the stress box of this value.", "N")] = 0
    mild: Annotated[tuple[str, ...], kit.Option("Take a mild consequence.", "TEXT")] = ()
    moderate: Annotated[str, kit.Option("Take a moderate consequence.", "TEXT")] = ""
    severe: Annotated[str, kit.Option("Take a severe consequence.", "TEXT")] = ""
    extreme: Annotated[str, kit.Option("Take an extreme consequence.", "TEXT")] = ""
    replaces: kit.Replaces = ""
    out: Annotated[bool, kit.Option("Be taken out of the scene.")] = False

    @property
    def track(self) -> Track:
        return "mental" if self.mental else "physical"

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        refuse_if_out(who)
        if bool(self.extreme) != bool(self.replaces):
            raise kit.Refusal("An extreme consequence replaces an aspect.", "Give both --extreme and --replaces.")
        shifts = turn.amount(self.shifts, self.source)
        turn.emit(events.HitTaken(who=who.id, damage=shifts, track=self.track, **kit.source_fields(self.source)))
        if self.box:
            self.check_box(turn, who)
        absorbed = self.box
        for severity, text in self.chosen():
            kit.take_consequence(turn, who, severity, text, self.track, self.replaces)
            absorbed += ABSORBS[severity]
        if self.out:
            turn.emit(events.TakenOut(who=who.id))
        elif absorbed < shifts:
            raise self.unabsorbed(turn, who, shifts - absorbed)

    def unabsorbed(self, turn: kit.Turn, who: Sheet, shifts: int) -> kit.Refusal:
        """The question to put to the player, or for a group a plain refusal."""
        cause = f"{who.name} has {kit.counted(shifts, f'{self.track} shift')} still to absorb."
        if sum(map(self.suits, kit.participants(turn, self.who))) > 1:  # one player's answer would bind them all
            return kit.Refusal(cause, "Each player chooses their own way, so hit them one at a time.")
        ways = self.ways_to_absorb(who, shifts)
        return kit.Choice(
            cause, f"Add {kit.listed(('`' + ' '.join(way) + '`' for way in ways), 'or', len(ways))}.", ways
        )

    def chosen(self) -> list[tuple[kit.Severity, str]]:
        texts = (self.mild, [self.moderate], [self.severe], [self.extreme])
        return [(severity, text) for severity, group in zip(ABSORBS, texts, strict=True) for text in group if text]

    def check_box(self, turn: kit.Turn, who: Sheet) -> None:
        free = who.free_boxes(self.track)
        if self.box not in free:
            raise kit.Refusal(
                f"{who.name} has no free {self.track} box {self.box}.",
                f"Use --box {kit.listed(free, 'or')}." if free else "Take a consequence, or use --out.",
            )
        turn.emit(events.StressChecked(who=who.id, track=self.track, box=self.box))

    def ways_to_absorb(self, who: Sheet, shifts: int) -> list[list[str]]:
        """The options for every way to absorb the shifts that has nothing to spare, the cheapest first."""
        slots = open_slots(who, self.track)
        ways = []
        for taken in {taken for size in range(len(slots) + 1) for taken in combinations(slots, size)}:
            cost = sum(ABSORBS[severity] for severity in taken)
            boxes = [0, *([] if self.box else who.free_boxes(self.track))]
            box = next((box for box in boxes if cost + box >= shifts), None)
            if box is not None and all(cost + box - ABSORBS[severity] < shifts for severity in taken):
                words = ["--box", str(box)] if box else []
                words += [word for severity in taken for word in (f"--{severity}", "TEXT")]
                if "extreme" in taken:
                    words += ["--replaces", "ASPECT"]
                ways.append((cost, words))
        return [*(words for _, words in sorted(ways)), ["--out"]]
