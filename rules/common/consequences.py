"""Aspects and consequences, which a character of any game may carry."""

from typing import Annotated

from wyrdlog.ledger.events.core import AspectGained, AspectLost, ConsequenceTaken, RecoveryStarted, Severity, Treated
from wyrdlog.projections.character import Character
from wyrdlog.projections.names import pick_text, plain
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable
from wyrdlog.rules.common.acting import Tending, able_healer
from wyrdlog.rules.common.effects.rolls import Bearing
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Bonus, Kind, Option, Prose, Word
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import listed, quoted

TREATMENT: dict[Severity, int] = {"mild": 2, "moderate": 4, "severe": 6}
HARDER_ALONE = 2

Replaces = Annotated[str, Option("The aspect that it takes the place of.", "ASPECT")]


def free_consequence_slots(who: Character, severity: Severity, track: str | None = None) -> list[str]:
    """The free slots of one severity, each as the name of its stress track, or "" for the usual one.

    Given a track, only that track's slot and the usual one count, in that order.
    """
    extra = who.extra_consequence_slots(severity)
    slots = ["", *extra] if track is None else [*(own for own in extra if own == track), ""]
    filled = {held.track for held in who.consequences.values() if held.severity == severity}
    return [slot for slot in slots if slot not in filled]


def is_extreme(who: Character, aspect: str) -> bool:
    return any(held.severity == "extreme" and held.text == aspect for held in who.consequences.values())


def replaceable_aspects(who: Character) -> list[str]:
    """The aspects that an extreme consequence could replace."""
    return [aspect for aspect in who.aspects if aspect != who.high_concept and not is_extreme(who, aspect)]


def aspect_named(who: Character, typed: str) -> str:
    what = f"aspect of {who.name}'s called"
    return pick_text(typed, who.aspects, what, "Record it first with `$next`.", f"aspect {quoted(who.name)} TEXT")


def refuse_a_held_aspect(who: Character, text: str, replaced: str = "") -> None:
    if any(plain(aspect) == plain(text) and aspect != replaced for aspect in who.aspects):
        raise Refusal(f"{who.name} already has the aspect '{text}'.", "Word this one differently.")


def take_consequence(
    turn: Turn, who: Character, severity: Severity, text: str, track: str | None, replaces: str
) -> None:
    """Fill a slot, or refuse if none is free. An extreme consequence also replaces an aspect."""
    slots = free_consequence_slots(who, severity, track)
    if not slots:
        is_mending = any(held.severity == severity and held.recovering for held in who.consequences.values())
        why = ": a recovering consequence still holds its own" if is_mending else ""
        raise Refusal(f"{who.name} has no free {severity} slot{why}.", "Take a consequence of another severity.")
    replaces = _aspect_given_up(who, replaces) if severity == "extreme" else ""
    if severity == "extreme":
        refuse_a_held_aspect(who, text)
    id = turn.new_id(who.id)
    turn.emit(
        ConsequenceTaken(who=who.id, consequence=id, severity=severity, text=text, track=slots[0], replaces=replaces)
    )
    if severity == "extreme":
        turn.emit(AspectGained(who=who.id, text=text, replaces=replaces))


def _aspect_given_up(who: Character, typed: str) -> str:
    aspect = aspect_named(who, typed) if typed else ""
    if aspect in (choices := replaceable_aspects(who)):
        return aspect
    cause = "An extreme consequence must replace an aspect other than the high concept."
    if choices:
        raise Refusal(cause, f"Use --replaces {listed(map(quoted, choices), 'or')}.")
    hint = "Record one with `$next`, then name it with --replaces."
    raise Refusal(cause, hint, next=f"aspect {quoted(who.name)} TEXT")


class Aspect(Each):
    """For a character of any game.

    wyrdlog aspect Landon "Disciple of the Ivory Shroud" --high-concept
    """

    tag = "aspect"
    text: Prose
    high_concept: Annotated[bool, Option("It is their high concept.")] = False
    replaces: Replaces = ""
    off: Annotated[bool, Option("They lose it.")] = False

    def each(self, turn: Turn, who: Character) -> None:
        if self.off and (self.high_concept or self.replaces):
            raise Refusal(
                "--off removes an aspect, and takes no other option.", "Write: $next", next="aspect NAME TEXT --off"
            )
        replaced = aspect_named(who, self.replaces or self.text) if self.replaces or self.off else ""
        if is_extreme(who, touched := replaced or self.text):
            cause = f"'{touched}' is an extreme consequence."
            raise Refusal(cause, "It is renamed by `$next`.", next="milestone major --rename")
        if self.off:
            turn.emit(AspectLost(who=who.id, text=replaced))
            return
        refuse_a_held_aspect(who, self.text, replaced or (self.text if self.high_concept else ""))
        high_concept = self.high_concept or (bool(replaced) and replaced == who.high_concept)
        turn.emit(AspectGained(who=who.id, text=self.text, high_concept=high_concept, replaces=replaced))


class TakeConsequence(Each):
    """For a character of any game. It holds its slot until it has recovered.

    wyrdlog consequence Mira moderate "Afraid of water"
    """

    tag = "consequence"
    needs_a_sheet = True
    severity: Annotated[Severity, Word("SEVERITY")]
    text: Prose
    replaces: Replaces = ""

    def each(self, turn: Turn, who: Character) -> None:
        if self.replaces and self.severity != "extreme":
            raise Refusal("Only an extreme consequence replaces an aspect.", "Leave out --replaces.")
        take_consequence(turn, who, self.severity, self.text, None, self.replaces)


class Treat(Each, Tending):
    """4dF against 2, 4 or 6 by severity, and 2 more for treating oneself. Success starts the recovery.

    wyrdlog treat Mira moderate --healer Bo --bonus 3 --rename "Wary of water"
    """

    tag = "treat"
    needs_a_sheet = True
    rolls = True
    answers = True
    rolls_with = ("check",)
    severity: Annotated[Severity, Word("SEVERITY")]
    which: Annotated[str, Option("Its wording, where they have two of that severity.", "TEXT")] = ""
    healer: Annotated[str, Option("Who treats them.", "NAME", Kind.NAME)] = ""
    alone: Annotated[bool, Option("They treat themselves.", name="--self")] = False
    bonus: Bonus = 0
    rename: Annotated[str, Option("Its new wording, on a success.", "TEXT")] = ""
    safe: Annotated[bool, Option("They are safe, though hit in this scene.")] = False

    def each(self, turn: Turn, who: Character) -> None:
        if bool(self.healer) == self.alone:
            raise Refusal("It is not clear who treats them.", "Give either --healer NAME or --self.")
        id = self.untreated(who)
        if who.hit_this_scene and not self.safe:
            cause = f"{who.name} was hit in this scene, so is not safe."
            raise Refusal(cause, "End it with `$next`, or add --safe.", next="scene")
        healer = able_healer(turn, self.healer or who.id)
        target = TREATMENT[self.severity] + (HARDER_ALONE if healer is who else 0)
        bearing = Bearing(turn, healer, "check" if mechanics_of(healer).effects.reach_treatment else "", (), self.bonus)
        thrown = bearing.throw(f"treatment {who.id}", "4dF", lambda rolled, added: rolled + added >= target)
        total = thrown.kept + thrown.added
        bearing.record(
            Treated(
                who=who.id,
                consequence=id,
                by=healer.id,
                bonus=bearing.flat,
                applied=thrown.applied,
                total=total,
                target=target,
                success=total >= target,
            )
        )
        if total >= target:
            turn.emit(RecoveryStarted(who=who.id, consequence=id, text=self.rename or who.consequences[id].text))

    def untreated(self, who: Character) -> str:
        """The id of the consequence to treat."""
        if self.severity not in TREATMENT:
            raise Refusal("No roll treats an extreme consequence.", "It waits for `$next`.", next="milestone major")
        held = {id: held for id, held in who.consequences.items() if held.severity == self.severity}
        if self.which and held:
            wordings = {consequence.text for consequence in held.values()}
            text = pick_text(self.which, sorted(wordings), f"{self.severity} consequence of {who.name}'s called")
            held = {id: consequence for id, consequence in held.items() if consequence.text == text}
        for id, consequence in held.items():
            if not consequence.recovering:
                return id
        what = f"{self.severity} consequence"
        cause = f"{who.name}'s {what} is already recovering." if held else f"{who.name} has no {what}."
        raise NotApplicable(cause, "See what they carry with `$next`.", next=f"show {quoted(who.name)}")
