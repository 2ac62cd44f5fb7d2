"""The commands. They are the same for every rules file, and each does what its character's file says."""

from collections.abc import Iterable
from typing import Annotated, Any

from wyrdlog import gamekit as kit
from wyrdlog.games.rulesfile import results
from wyrdlog.games.rulesfile.events import Aided, Moved
from wyrdlog.games.rulesfile.sheet import Sheet


def own_numbers(who: Any) -> list[str]:
    return [name for name in who.numbers() if name != "life" and not name.startswith("max_")]


To = Annotated[str, kit.Option("A pool or track, if not the usual one.", "NUMBER")]
Target = Annotated[int | None, kit.Option("The target, if not the usual one.", "N")]
Bypass = Annotated[bool, kit.Option("Armour stops none of it.")]


def unable(who: Sheet) -> kit.Unable | None:
    return None if who.state == "alive" else kit.Unable(who.state, "They must be back on their feet first.")


def _number(who: Sheet, typed: str, among: Iterable[str], what: str = "number") -> str:
    try:
        return kit.pick_text(typed.replace("-", "_"), among, f"{what} of {who.name}'s called")
    except kit.NoSuchName as missing:
        raise kit.NotApplicable(missing.cause, missing.advice, next=missing.next) from None


def _number_hit(turn: kit.Turn, who: Sheet, typed: str) -> str:
    """The number that a hit or a heal goes to: the typed one, or else the file's usual one."""
    book = who.book(turn.state.rules)
    if typed:
        return _number(who, typed, book.gauged, "pool or track")
    if book.hit:
        return book.hit.to
    cause = f"{book.name} has no one number that hits go to."
    if not book.gauged:
        raise kit.NotApplicable(cause, "Use `$next` or `spend`.", next="gain")
    hint = f"Add --to {kit.listed(book.gauged, 'or')}."
    if turn.at_table:
        raise kit.Choice(cause, hint, [["--to", name] for name in book.gauged])
    raise kit.NotApplicable(cause, hint)


class Hit(kit.Each[Sheet]):
    """Less armour, through any buffer, and on from one number into the next, as their rules file says.

    wyrdlog hit Bea 1d8 --from troll
    wyrdlog hit Bea 1d4 --to wil
    """

    tag = "rulesfile.hit"
    rolls = True
    rolls_with = ("save",)
    amount: kit.Amount
    source: kit.Source = None
    to: To = ""
    bypass: Bypass = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        to = _number_hit(turn, who, self.to)
        results.hit(turn, who, turn.amount(self.amount, self.source), self.source, to, self.bypass)


class Heal(kit.Each[Sheet]):
    """Refills the pool, or clears the track, that hits go to.

    wyrdlog heal Bea 1d4 --to str
    """

    tag = "rulesfile.heal"
    rolls = True
    amount: kit.Amount
    source: kit.Source = None
    to: To = ""

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        book = who.book(turn.state.rules)
        name = _number_hit(turn, who, self.to)
        healed = min(turn.amount(self.amount, self.source), who.maximum(name) - who.room(book, name))
        with kit.healing(turn, who, self.source):
            turn.emit(Moved(who=who.id, changes={name: -book.numbers[name].worse * healed}))
        if healed and book.hit and name == book.hit.to:
            results.apply(turn, who, book.heal, "what healing brought")


class TargetRoll(kit.Each[Sheet]):
    """The base of `check` and `save`. A file that describes only one of those rolls uses it for both."""

    rolls = True
    answers = True
    number: Annotated[str, kit.Word("NUMBER", offers=own_numbers)] = ""
    vs: Target = None
    bonus: kit.SeatBonus = 0

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        book = who.book(turn.state.rules)
        roll = getattr(book, self.verb()) or book.check or book.save
        if roll is None:
            raise kit.NotApplicable(f"{book.name} has no roll against a target.", "Use `$next`.", next="roll")
        number = self.number and _number(who, self.number, book.numbers)
        bearing = kit.Bearing(turn, who, self.verb(), [number], self.bonus)
        results.succeeds(bearing, who, roll, self.verb(), number, self.vs)


class Check(TargetRoll):
    """Rolls with one of their numbers, as their rules file says.

    wyrdlog check Bea wil
    """

    tag = "rulesfile.check"
    rolls_with = ("check",)


class Save(TargetRoll):
    """Rolls with one of their numbers, as their rules file says.

    wyrdlog save Bea dex
    """

    tag = "rulesfile.save"
    rolls_with = ("save",)


class Attack(kit.Attacking[Sheet]):
    """Where the rules file has an attack roll. Overturning the roll takes the damage with it.

    wyrdlog attack Troll Bea --damage 1d8
    """

    tag = "rulesfile.attack"
    using: Annotated[str, kit.Option("The attacker's number, if not the usual one.", "NUMBER")] = ""
    vs: Target = None
    bonus: kit.Bonus = 0
    bypass: Bypass = False

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        book = who.book(turn.state.rules)
        if book.attack is None:
            hit = f"hit TARGET AMOUNT --from {kit.quoted(who.name)}"
            raise kit.NotApplicable(f"{book.name} has no attack roll.", "Deal the damage with `$next`.", next=hit)
        kit.refuse_if_unable(who, "attack")
        target = self.victim(turn)
        number = _number(who, self.using, book.numbers) if self.using else book.attack.using
        bearing = kit.Bearing(turn, who, "attack", [number], self.bonus, target)
        if results.succeeds(bearing, who, book.attack, "attack", number, self.vs, target) and self.damage:
            attacker = kit.Ref(who.id, who.name)
            damage = max(0, turn.amount(self.damage, attacker) + bearing.roll_damage())
            results.hit(turn, target, damage, attacker, _number_hit(turn, target, ""), self.bypass)
        else:
            self.miss(bearing)


class Aid(kit.Each[Sheet]):
    """Does what their rules file says that aid does for the state that they are in.

    wyrdlog aid Bea
    """

    tag = "rulesfile.aid"
    rolls = True

    def each(self, turn: kit.Turn, who: Sheet) -> None:
        book = who.book(turn.state.rules)
        helped = [name for name in book.aid if name in who.states]
        if not helped:
            states = kit.listed(book.aid, "or")
            cause = f"{who.name} is not {states}." if book.aid else f"Aid does nothing in {book.name}."
            raise kit.NotApplicable(cause, "To restore a number, use `$next`.", next="heal")
        turn.emit(Aided(who=who.id))
        results.apply(turn, who, book.aid[helped[0]], "aid that went wrong")
