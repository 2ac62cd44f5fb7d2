"""The d100 check, with both tracks' penalties off its target."""

from typing import Annotated

from wyrdlog.gamekit import Character, Each, Natural, NotApplicable, Option, Turn, Word, quoted
from wyrdlog.games.aetherfall.events import D100Tested
from wyrdlog.games.aetherfall.sheet import Sheet


def test(turn: Turn, who: Sheet, roller: Character | None, purpose: str, target: int) -> bool:
    """Roll d100 at or under the target, less the roller's penalty. 01 always succeeds and 00 always fails."""
    penalty = roller.penalty(turn.state.rules) if isinstance(roller, Sheet) else 0

    def succeeds(face: int) -> bool:
        return face == 1 or face <= min(99, target + penalty)

    # One healer may have two patients, and neither's die may ever pass to the other.
    face = turn.roll(roller, purpose if roller is who else f"{purpose} {who.id}", 100, succeeds)
    turn.emit(
        D100Tested(
            who=who.id,
            by=roller.id if roller and roller is not who else "",
            purpose=purpose,
            penalty=penalty,
            total=face,
            target=target + penalty,
            success=succeeds(face),
        )
    )
    return succeeds(face)


def refuse_if_down(who: Sheet) -> None:
    if who.dying or who.stable:
        raise NotApplicable(
            f"{who.name} is {who.status} and cannot act.", "`$next` wakes them.", next=f"heal {quoted(who.name)} 1"
        )


class Check(Each):
    """d100 at or under the target, less their penalty.

    wyrdlog check Kael 66 --bonus 10
    """

    tag = "aetherfall.check"
    rolls = True
    answers = True
    target: Annotated[Natural, Word("TARGET")]
    bonus: Annotated[int, Option("Added to the target.", "N", for_seats=True)] = 0

    def each(self, turn: Turn, who: Sheet) -> None:
        refuse_if_down(who)
        test(turn, who, who, "check", self.target + self.bonus)
