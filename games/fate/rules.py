"""Fate Core's rules: stress, checks and fate points."""

from itertools import combinations
from typing import Annotated

from wyrdlog import gamekit as kit
from wyrdlog.games.fate import events
from wyrdlog.games.fate.events import Track
from wyrdlog.games.fate.sheet import Sheet

# A new sheet, and the bounds of its numbers

STARTING_REFRESH = 3
SKILL = (-4, 20)


def starting_numbers(turn: kit.Turn, blank: Sheet, given: dict[str, int]) -> dict[str, int]:
    return dict.fromkeys(("refresh", "fate_points"), given.get("refresh", STARTING_REFRESH)) | given


def bounds(who: Sheet, rules: kit.HouseRules) -> dict[str, tuple[int, int]]:
    return {"physique": SKILL, "will": SKILL}


# A hit: absorbed by one stress box and any consequences, as the player chooses, or else taken out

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
        options = [f"`{' '.join(way)}`" for way in ways]
        return kit.Choice(cause, f"Add {kit.listed(options, 'or', len(ways))}.", ways, about=who.id)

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


# Checks, and the fate points that bend them

INVOKE_BONUS = 2
RUNGS = ("terrible", "poor", "mediocre", "average", "fair", "good", "great", "superb", "fantastic", "epic", "legendary")
LADDER = {rung: value for value, rung in enumerate(RUNGS, start=-2)}

AnyAspect = Annotated[str, kit.Word("ASPECT", kit.Kind.PROSE)]


def checked(who: Sheet, dice: int, bonus: int, target: int, applied: tuple[kit.Applied, ...]) -> events.Checked:
    total = dice + bonus + sum(one.amount for one in applied)
    shifts = total - target
    return events.Checked(
        who=who.id, total=total, bonus=bonus, target=target, shifts=shifts, success=shifts >= 0, applied=applied
    )


def require_a_fate_point(who: Sheet, hint: str, next: str = "") -> None:
    if not who.fate_points:
        raise kit.Refusal(f"{who.name} has no fate points.", hint, next=next)


class Check(kit.Each):
    """4dF plus the skill, against 0 unless told. A tie succeeds.

    wyrdlog check Cynere --bonus 2 --vs 3
    """

    tag = "fate.check"
    rolls = True
    answers = True
    rolls_with = ("check",)
    bonus: kit.SeatBonus = 0
    vs: Annotated[int, kit.Option("The opposition: a number, or a rung such as good.", "N", words=LADDER)] = 0

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if turn.at_table:
            refuse_if_out(who)
        bearing = kit.Bearing(turn, who, "check", (), self.bonus)
        thrown = bearing.throw("check", "4dF", lambda rolled, added: (rolled, added))  # an invoke builds on both
        bearing.record(checked(who, thrown.kept, bearing.flat, self.vs, thrown.applied))


class Invoke(kit.Each):
    """A fate point buys +2 on their latest check in this scene, or a reroll of it.

    wyrdlog invoke Cynere "Infamous girl with a sword" --reroll
    """

    tag = "fate.invoke"
    summary = "Spend a fate point on a check"
    rolls = True
    answers = True
    aspect: AnyAspect
    reroll: Annotated[bool, kit.Option("Roll again, in place of +2.", for_seats=True)] = False
    free: Annotated[bool, kit.Option("A free invoke, which costs no point.")] = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if turn.at_table:
            refuse_if_out(who)
        if who.latest_check is None:
            cause = f"{who.name} has made no check in this scene."
            raise kit.Refusal(cause, "Roll one with `$next`.", next=f"check {kit.quoted(who.name)}")
        if not self.free:
            require_a_fate_point(who, "Add --free for a free invoke, or earn one with `$next`.", next="compel")
        total, bonus, target, applied = who.latest_check
        turn.emit(events.Invoked(who=who.id, aspect=self.aspect, cost=int(not self.free), reroll=self.reroll))
        if self.reroll:
            turn.emit(checked(who, turn.total(who, "check", "4dF"), bonus, target, applied))
        else:
            dice = total - bonus - sum(one.amount for one in applied)
            turn.emit(checked(who, dice, bonus + INVOKE_BONUS, target, applied))


class Compel(kit.Each):
    """Accepting earns a fate point; refusing costs one.

    wyrdlog compel Cynere "Tempted by shiny things"
    """

    tag = "fate.compel"
    summary = "Accept or refuse a compel"
    aspect: AnyAspect
    refuse: Annotated[bool, kit.Option("They buy it off.")] = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        if self.refuse:
            require_a_fate_point(who, "They must accept it: leave out --refuse.")
        turn.emit(events.Compelled(who=who.id, aspect=self.aspect, points=-1 if self.refuse else 1))


class Concede(kit.Each):
    """Earns a fate point, and one more for each consequence taken in this scene.

    wyrdlog concede Cynere
    """

    tag = "fate.concede"
    summary = "Give up a conflict, for fate points"

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        refuse_if_out(who)
        turn.emit(events.Conceded(who=who.id, points=1 + who.consequences_this_scene))


# The end of a scene, and the start of a session


def scene_ends(turn: kit.Turn, who: Sheet) -> None:
    close_check(turn, who)
    if any(who.stress.values()) or who.taken_out:
        turn.emit(events.StressCleared(who=who.id))


def session_starts(turn: kit.Turn, who: Sheet) -> None:
    close_check(turn, who)
    if (points := who.refresh - who.own_number("fate_points")) > 0:
        turn.emit(events.Refreshed(who=who.id, points=points))


def close_check(turn: kit.Turn, who: Sheet) -> None:
    if who.latest_check:
        turn.emit(events.CheckClosed(who=who.id))
