"""The verb `use`."""

from contextlib import nullcontext, suppress
from itertools import pairwise, product
from typing import Annotated, Self

from wyrdlog.ledger.events.actions import ActionUsed, Cost
from wyrdlog.projections.character import Character, Effect
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable, TypedAt, members, refuse_the_away
from wyrdlog.rules.command_codec import parts_of
from wyrdlog.rules.common.actions.costs import pay
from wyrdlog.rules.common.actions.steps import Playing, Step, Terms
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.common.effects.endings import CONCENTRATION_TERMS, end_effect
from wyrdlog.rules.common.effects.rolls import LOSES
from wyrdlog.rules.common.effects.terms import ForATime, concentrate_in
from wyrdlog.rules.each import participants, refuse_if_unable
from wyrdlog.rules.fields import PARTY, Kind, Option, Positive, Word
from wyrdlog.rules.mechanics import Casting
from wyrdlog.rules.turn import Turn

Ids = tuple[str, ...]
Costs = Annotated[tuple[str, ...], Option("What it uses up, such as ki or an arrow.", "THING[=N]", name="--costs")]


class Use(ForATime):
    """One of their own actions, or a spell or feature of their game's book. NAME is whoever's turn it is, and with
    no TARGETS it is on themselves. Any other option, such as --damage, goes to its lines. `cast` is the same.

    wyrdlog use Wren fireball Orc1,Orc2 --level 4
    wyrdlog use multiattack Ada
    """

    tag = "use"
    rolls = True
    answers = True
    rolls_with = ("attack", "check", "save")

    who: Annotated[tuple[str, ...], Word("NAME", Kind.NAMES)] = ()
    action: Annotated[str, Word("ACTION")]
    targets: Annotated[tuple[str, ...], Word("TARGETS", Kind.NAMES)] = ()
    options: Annotated[tuple[str, ...], Word("OPTION", Kind.COMMAND)] = ()
    level: Annotated[Positive | None, Option("Cast it with a slot of this level.", "N")] = None
    choose: Annotated[str, Option("What they choose, for a spell that offers a choice.", "WORD")] = ""
    amount: Annotated[Positive | None, Option("How much, such as the healing that the table rolled.", "N")] = None
    also_costs: Costs = ()
    free: Annotated[bool, Option("It costs nothing this time.")] = False
    again: Annotated[bool, Option("It is still going on: no cost, and the same concentration.")] = False

    # What the words came to when they were typed
    steps: tuple[Step, ...] = ()
    costs: tuple[Cost, ...] = ()
    concentrates_on: str = ""
    cast_at: int | None = None
    leaves: str = ""
    needs_no_action: bool = False
    """Even someone who cannot act can use it, as with cover."""
    is_a_spell: bool = False
    is_a_reaction: bool = False
    is_in_sight: bool = False
    """See `ActionUsed`."""
    as_an_attack: bool = False
    """It was typed as `attack`, so its options were for its first line alone."""

    @classmethod
    def offers(cls, field: str) -> bool:
        """`lasting` is that of its concentration. A typed --for goes to its lines."""
        return field != "lasting"

    @property
    def casting(self) -> Casting:
        return Casting(self.level, self.choose, self.amount)

    @property
    def gives_a_total(self) -> bool:
        return any(parts_of(step.command)[0].answers for step in self.steps[:1])

    @property
    def goes_on_with(self) -> tuple[str, ...]:
        """The options that `use --again` takes up, for as long as the concentration lasts."""
        kept = {"--level": self.level, "--choose": self.choose, "--type": dict(pairwise(self.options)).get("--type")}
        return tuple(f"{flag}={value}" for flag, value in kept.items() if value)

    def subjects(self) -> set[str]:
        return set(self.targets or self.who)

    def dice_line(self) -> str:
        return f"{super().dice_line()} {self.action}"

    def spelled_out(self, at: TypedAt) -> Self:
        refuse_the_away(at.state.characters.among([*self.who, *self.targets]))
        if at.state.fight:  # which forbids some lines, such as ten minutes of first aid
            users, targets = (tuple(members(at.state, ids)) for ids in (self.who, self.targets))
            for user, step in product(users, dict.fromkeys(self.steps)):
                playing = Playing((step,), user, targets or (user,), Terms(), None)
                playing.bound(at.state, step, playing.targets).spelled_out(at)
        return super().spelled_out(at)

    def decide(self, turn: Turn) -> None:
        """Play the action for each user. A group skips whoever cannot use it, and stops once every target is dead."""
        users = tuple(who.id for who in participants(turn, self.who))
        targets = tuple(id for named in self.targets for id in members(turn.state, [named]))
        if not users:
            raise Refusal("None of them is alive.", "See who is with `$next`.", next="show")
        if self.targets and not targets:
            if PARTY in self.targets:
                raise Refusal("`party` means the living, and there are none.", "Name the dead, as in Mira,Bo.")
            turn.sheet(self.targets[0])  # which refuses
        skipped = list[NotApplicable]()
        for at, id in enumerate(users):
            try:
                self.use(turn, id, users[at + 1 :], targets)
            except NotApplicable as reason:
                skipped.append(reason)
            else:
                return _by_the_rest(turn, self, users[at + 1 :], targets)
        raise skipped[0]

    def use(self, turn: Turn, id: str, others: Ids, targets: Ids) -> None:
        """Play it for one user. The `others` come after them."""
        afterwards = ((_by_the_rest, (self, others, targets)),) if others else ()
        with turn.another_line(f"attacker {id}") if self.is_for_a_group else nullcontext():
            if self.begin(turn, who := turn.sheet(id)):
                terms = Terms(self.turn_of, self.concentrates_on, self.secret and who.npc)
                Playing(self.steps, id, targets or (id,), terms, afterwards).begin(turn)

    def begin(self, turn: Turn, who: Character) -> bool:
        """Announce the action and pay for it. Returns False for a spell that is countered, which costs nothing."""
        require_a_sheet(who, "`use`")
        if not self.needs_no_action:
            refuse_if_unable(who, f"use {self.action}")
        used = ActionUsed(who=who.id, name=self.action, level=self.cast_at or 0, is_a_reaction=self.is_a_reaction)
        used = used.but(is_in_sight=self.is_in_sight, secret=self.as_an_attack and who.npc)
        for counter in who.effects_on(LOSES) if self.is_a_spell and not self.again else ():
            turn.emit(used.but(is_lost=True))
            end_effect(turn, who, who.effects[counter.effect], "replaced")
            if self.concentrates_on:  # to begin it was enough to end any other
                concentrate_in(who)(turn, who, "")
            return False
        turn.emit(used.but(leaves=self.leaves))
        pay(turn, who, self.costs, self.action)
        if self.concentrates_on:
            self.concentrate(turn, who)
        return True

    def concentrate(self, turn: Turn, who: Character) -> None:
        """Begin concentration, even if it ends another use of this same action."""
        if not self.again:
            concentrate_in(who)(turn, who, self.concentrates_on)
            terms = Effect(who=who.id, effect=CONCENTRATION_TERMS, title=self.concentrates_on, kind="concentration")
            turn.emit(self.with_terms(turn, who, terms).but(source=who.name, by=who.id, used_with=self.goes_on_with))
        elif who.concentrating_on != self.concentrates_on:
            cause = f"{who.name} is not concentrating on {self.concentrates_on}."
            raise NotApplicable(cause, "Leave out --again, to use it anew.", about=who.id)


def _by_the_rest(turn: Turn, use: Use, users: Ids, targets: Ids) -> None:
    """Play a group's action for its remaining users, unless an earlier user has killed them or every target."""
    for at, id in enumerate(users):
        if targets and all(turn.sheet(target).dead for target in targets):
            return
        if not turn.sheet(id).dead:
            with suppress(NotApplicable):
                use.use(turn, id, users[at + 1 :], targets)
