"""Counts: money, experience, uses and slots. They weigh nothing, and losing them is no harm."""

from typing import Annotated, Any, Self, get_args

from wyrdlog.ledger.events.core import Counted, FellShort, LeftOver, PoolSet, Recharge, RechargeRolled, Refills
from wyrdlog.projections.character import Character, Count
from wyrdlog.projections.names import plain, suggestion
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable, TypedAt, members
from wyrdlog.rules.common.effects import shifts
from wyrdlog.rules.common.numbers import is_worse_full, number_called
from wyrdlog.rules.each import Each, participants, replaceable
from wyrdlog.rules.fields import LARGEST_NUMBER, Kind, Option, Positive, Word
from wyrdlog.rules.game import mechanics_of
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

LONGEST_NAME = 40
MOST_COUNTS = 200
RECHARGES: tuple[Recharge, ...] = get_args(Recharge)
ALSO_REFILLED: dict[Refills, tuple[Refills, ...]] = {"short": ("turn", *RECHARGES), "long": ("short-one",)}

Thing = Annotated[str, Word("THING", offers=lambda who: list(who.counts))]


def thing_called(who: Character, typed: str) -> str:
    """What a typed name means: one of the sheet's numbers, a count that they have, or else a new count."""
    name = plain(typed)
    own = number_called(who, name.replace(" ", "_"))
    if name not in who.counts and own in who.numbers():
        return own
    if len(name) > LONGEST_NAME or not name[0].isalpha():
        cause = f"'{typed[:LONGEST_NAME]}' cannot name something to count."
        raise Refusal(cause, f"Give its name, of up to {LONGEST_NAME} letters, and then how many: gold 30.")
    if name not in who.counts and len(who.counts) >= MOST_COUNTS:
        cause = f"{who.name} already has {MOST_COUNTS} counts."
        raise Refusal(cause, "Keep the rest as items, with `$next`.", next="give")
    return name


def balance(who: Character, thing: str) -> int:
    return who.numbers().get(thing, who.counts[thing].left if thing in who.counts else 0)


def _missing(who: Character, thing: str) -> int:
    """How far a count, or a number that refills, is short of its maximum."""
    return who.numbers().get(f"max_{thing}", who.counts[thing].most) - balance(who, thing)


def limits(who: Character, thing: str, state: State) -> tuple[int, int | None]:
    """The least that a payment may leave of something, and the most that can be held, if there is a limit."""
    if thing not in who.numbers():
        return 0, who.counts.get(thing, Count()).most or None
    least, most = mechanics_of(who).bounds(who, state.rules).get(thing, (0, LARGEST_NUMBER))
    return max(0, least), most


def receive(turn: Turn, payee: Character, typed: str, amount: int, payer: Character) -> None:
    """Credit all of a payment, or refuse it. Anything cut off at a maximum would be on no one's sheet."""
    thing = thing_called(payee, typed)
    most, held = limits(payee, thing, turn.state)[1], balance(payee, thing)
    if most is not None and held + amount > most:
        room = f"only {most - held:,}" if most > held else "no"
        raise Refusal(
            f"{payee.name} has room for {room} more {thing.replace('_', ' ')}, so {payer.name} cannot pay {amount:,}.",
            "Pay less, raise the maximum, or leave out --to if it is simply spent.",
        )
    change(turn, payee, thing, amount, payer.id)
    if held <= balance(payee, thing) < held + amount:  # as with temporary hit points
        cause = f"In {payee.name}'s game, more {thing.replace('_', ' ')} does not add to what they have."
        raise Refusal(cause, "Record the `spend` and the `gain` apart.")


def change(turn: Turn, who: Character, thing: str, amount: int, partner: str = "", refill: bool = False) -> None:
    """Move a count or one of the sheet's numbers. A gain stops at the maximum, if there is one."""
    game, numbers = mechanics_of(who), who.numbers()
    if thing not in numbers:
        count = who.counts.get(thing)
        amount = min(amount, count.most - count.left) if count and count.most else amount
        turn.emit(Counted(who=who.id, thing=thing, amount=amount, by=partner, refill=refill))
    elif not game.gain_or_spend(turn, who, thing, amount):

        def moved() -> dict[str, int]:
            value = who.numbers()[thing] + amount
            return {thing: min(value, game.bounds(who, turn.state.rules).get(thing, (0, value))[1])}

        shifts.adjust(turn, who, [thing] if amount > 0 and shifts.adds_to_their_own(turn, who, thing) else [], moved)


def refill_counts(turn: Turn, who: Character, *periods: Refills) -> None:
    """Fill every count that refills at one of these periods. Any rest fills those that a turn might."""
    filled = {*periods, *(also for period in periods for also in ALSO_REFILLED.get(period, ()))}
    for thing, count in list(who.counts.items()):
        is_one_use = count.refills == "short-one" and "short" in periods
        if (count.refills in filled or is_one_use) and (missing := _missing(who, thing)) > 0:
            change(turn, turn.sheet(who.id), thing, missing if count.refills in filled else 1, refill=True)


def recharge_counts(turn: Turn, who: Character) -> None:
    """As a character's turn starts: fill the counts that each turn does, and roll a d6 for each that recharges."""
    refill_counts(turn, who, "turn")
    for thing, count in list(who.counts.items()):
        if count.refills in RECHARGES and (missing := _missing(who, thing)) > 0:
            needed = int(count.refills[0])
            with turn.occasion(thing.replace(" ", "-")):
                face = turn.roll(who, "recharge", 6, needed.__le__)
            turn.emit(RechargeRolled(who=who.id, thing=thing, face=face, needed=needed))
            if face >= needed:
                change(turn, who, thing, missing, refill=True)


class Counting(Each):
    rolls = True
    thing: Thing
    amount: Annotated[str, Word("N", Kind.AMOUNT)] = "1"

    def reply_keys(self, after: State) -> dict[str, Any]:
        named = after.characters.among(members(after, self.who))
        return {"balance": balance(named[0], thing_called(named[0], self.thing))} if len(named) == 1 else {}


@replaceable
class Gain(Counting):
    """Money, experience, uses or anything else that is counted. A new THING begins a count, which takes no slot.

    wyrdlog gain Mira silver 3d6
    wyrdlog gain party xp 300
    wyrdlog gain party gold 120 --split
    """

    tag = "gain"
    split: Annotated[bool, Option("Share it out evenly, and say what is left over.")] = False

    def decide(self, turn: Turn) -> None:
        if not self.split:
            super().decide(turn)
            return
        if turn.is_typed and not self.is_for_a_group:
            raise Refusal("--split shares it among a group, and this is one character.", "Name several, or `party`.")
        sharers = list(participants(turn, self.who))
        total, held = turn.amount(self.amount), self.held_by(sharers)
        turn.add_to_amount(total // max(1, len(sharers)) - total)
        super().decide(turn)
        left = total - (self.held_by(sharers) - held)  # with whatever did not fit under a maximum
        whose = sharers[0].id if all(who.npc for who in sharers) else ""
        turn.emit(LeftOver(who=whose, thing=thing_called(sharers[0], self.thing), amount=left))

    def held_by(self, sharers: list[Character]) -> int:
        return sum(balance(who, thing_called(who, self.thing)) for who in sharers)

    def each(self, turn: Turn, who: Character) -> None:
        change(turn, who, thing_called(who, self.thing), turn.amount(self.amount))


@replaceable
class Spend(Counting):
    """No more than they have. Played again after a correction, it takes what there is.
    A payment needs someone in play who has room for it, or else it is refused or lapses.

    wyrdlog spend Mira silver 12 --to Bo
    wyrdlog spend Ada slot3
    """

    tag = "spend"
    to: Annotated[str, Option("Who gets it.", "NAME", Kind.NAME, for_seats=True)] = ""

    def acts_on_the_dead(self) -> bool:
        return bool(self.to)

    def spelled_out(self, at: TypedAt) -> Self:
        fighters = set(at.state.fight.order if at.state.fight else ())
        for who in at.state.characters.among(fighters.intersection(members(at.state, self.who))):
            if (thing := thing_called(who, self.thing)) in who.spent_at_rest:
                cause = f"{who.name} is in a fight, and {thing.replace('_', ' ')} are spent only at rest."
                raise Refusal(cause, "If it is over, `$next`.", next="fight end", about=who.id)
        return self

    def trades_between(self, state: State) -> set[str]:
        return {*members(state, self.who), self.to} if self.to else set()

    def each(self, turn: Turn, who: Character) -> None:
        if who.id == self.to:
            raise NotApplicable(f"{who.name} cannot pay themselves.", "Name someone else with --to.")
        payee = turn.sheet(self.to) if self.to else None
        thing, wanted = thing_called(who, self.thing), turn.amount(self.amount)
        kept = limits(who, thing, turn.state)[0] if payee else 0
        found = max(0, min(wanted, balance(who, thing) - kept))
        if found < wanted and turn.is_typed:
            has = f"only {found:,}" if found else "no"
            cause = f"{who.name} has {has} {thing.replace('_', ' ')}{' to spare' if kept else ''}."
            if thing not in {*who.counts, *who.numbers()} and (hint := suggestion(thing, who.counts)):
                raise Refusal(cause, hint)
            gain = f"gain {quoted(who.name)} {quoted(thing)} N"
            raise Refusal(cause, "If they have more, record it with `$next`.", next=gain)
        if found or not wanted:
            change(turn, who, thing, -found, self.to)
        if found and payee:
            receive(turn, payee, self.thing, found, who)
        if found < wanted:
            turn.emit(FellShort(who=who.id, what=thing, wanted=wanted, found=found))


class Pool(Each):
    """Gives a count a maximum, and says what refills it. A new one starts full. A long rest refills short ones too.
    A recharge such as 5-6 is a d6 as their turn starts, and short-one is one use back on a short rest.

    wyrdlog pool Ada slot3 2
    wyrdlog pool Ada ki 5 --refills short
    """

    tag = "pool"
    latest_meaning = 2
    thing: Thing
    most: Annotated[Positive | None, Word("MAX")] = None
    refills: Annotated[
        Refills | None,
        Option("What fills it again: at first, a long rest.", "short|short-one|long|session|turn|5-6|never"),
    ] = None

    def each(self, turn: Turn, who: Character) -> None:
        thing = thing_called(who, self.thing)
        numbers, count, limit = who.numbers(), who.counts.get(thing), f"max_{thing}"
        if thing in numbers and limit not in numbers:
            cause = f"{who.name}'s {thing.replace('_', ' ')} has no maximum of its own, so it is no pool."
            raise NotApplicable(cause, "Set it with `$next`.", next=f"adjust {quoted(who.name)} {thing}=N")
        own_limit = who.own_number(limit) if limit in numbers else 0
        most = self.most or own_limit or (count.most if count else 0)
        if not most:
            cause = "A pool needs a maximum."
            raise Refusal(cause, "Give it: `$next`.", next=f"pool {quoted(who.name)} {quoted(thing)} 3")
        if thing in numbers and is_worse_full(who, thing, most, turn.state):
            cause = f"{who.name}'s {thing.replace('_', ' ')} fills with harm, so a rest must not refill it."
            raise NotApplicable(cause, "Set its maximum with `$next`.", next=f"adjust {quoted(who.name)} {limit}=N")
        refills = self.refills or (count.refills if count and count.most else "long")
        if thing in numbers and most != own_limit:
            shifts.adjust(turn, who, [limit], lambda: {limit: most})
        is_full = not count or (self.meaning and count.left == count.most > 0)
        left = 0 if thing in numbers else min(most, count.left) if count and not is_full else most
        turn.emit(PoolSet(who=who.id, thing=thing, left=left, most=most, refills=refills))
