"""The options that say how something ends. `effect`, `afflict` and `concentrate` share them."""

from collections.abc import Callable
from typing import Annotated, Self

from wyrdlog.ledger.duration import ROUND, TICK, Duration
from wyrdlog.projections.character import Character, Effect
from wyrdlog.projections.names import NoSuchName, pick_text, plain
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable, TypedAt, source_fields
from wyrdlog.rules.common.bare import require_a_sheet
from wyrdlog.rules.common.effects.endings import CONCENTRATION, rest_on_its_source, watch_ties
from wyrdlog.rules.common.effects.modifiers import rolled_with, rolls_of
from wyrdlog.rules.each import Each
from wyrdlog.rules.fields import Form, Id, Kind, Natural, Option, Source
from wyrdlog.rules.game import game_of, mechanics_of, timing_tracks
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

UNTOLD = "someone"
"""The name of a source that is kept from the players."""


class ForATime(Each):
    """A command that gives something with a duration."""

    lasting: Annotated[
        Duration | None,
        Option("How long it lasts. In a fight, it counts from this turn.", "DURATION", Kind.DURATION, "--for"),
    ] = None
    turn_of: Id = ""
    """Whose turn it was typed in, if in a fight."""

    def spelled_out(self, at: TypedAt) -> Self:
        return self.but(turn_of=at.state.fight.turn) if at.state.fight else self

    def with_terms(self, turn: Turn, who: Character, effect: Effect) -> Effect:
        """An effect with the ways to end that this command gives it."""
        if self.lasting is None:
            return effect
        number, unit = self.lasting
        if unit == "count" and not timing_tracks(turn.state):
            raise Refusal("No one here plays a game with a timing track.", "Give --for in rounds, hours or days.")
        if not self.lasting.seconds:
            return effect.but(left=number, unit=unit)
        effect = effect.but(left=self.lasting.seconds)
        return effect.but(unit=unit) if unit == "exchange" else on_the_turn_of(turn, self.turn_of, effect)


def on_the_turn_of(turn: Turn, id: str, effect: Effect) -> Effect:
    who = turn.state.characters.get(id)
    return effect.but(turn=id, turn_name=who.name if who else "")


def is_only_timed(terms: Effect) -> bool:
    """Whether a plain timer is all that it takes to end something."""
    return terms.unit == "second" and not (terms.turn or terms.save or terms.rests_on or terms.tied_to)


class UntilItEnds(ForATime):
    """A command that gives something with a source, which may also end with a turn, a condition or concentration."""

    source: Source = None
    ends_before: Annotated[str, Option("It ends as their next turn starts.", "NAME", Kind.NAME)] = ""
    ends_after: Annotated[str, Option("It ends as their next turn ends.", "NAME", Kind.NAME)] = ""
    concentration: Annotated[bool, Option("It ends when the concentration of --from does.")] = False
    tied_to: Annotated[
        str, Option("It is only for those with this condition, and ends with it.", "CONDITION", name="--while")
    ] = ""
    spell: str = ""
    """If it joins a concentration that has begun already, what that is on."""

    def with_terms(self, turn: Turn, who: Character, effect: Effect) -> Effect:
        if sum(map(bool, (self.lasting, self.ends_before, self.ends_after))) > 1:
            hint = "Give one of --for, --ends-before and --ends-after. To swap one for another, amend the whole line."
            raise Refusal("It can have only one clock.", hint)
        effect = super().with_terms(turn, who, effect).but(**source_fields(self.source))
        if named := self.ends_before or self.ends_after:
            if theirs := turn.state.characters.get(named):
                require_a_sheet(theirs, "a turn")
            effect = effect.but(left=ROUND)
            if self.turn_of:
                effect = on_the_turn_of(turn, named, effect).but(ends="after" if self.ends_after else "before")
            if named == effect.by and effect.source == UNTOLD:
                effect = effect.but(turn_name="")
        if self.tied_to:
            effect = effect.but(tied_to=self.tie(who, effect))
        if not self.concentration:
            return effect
        self.concentrator(turn)
        return effect.but(rests_on=CONCENTRATION)

    def tie(self, who: Character, effect: Effect) -> tuple[str, str]:
        """The `tied_to` for --while. If the effect's own source gave the condition, only that source's case counts."""
        try:
            name = pick_text(self.tied_to, filter(who.has, who.conditions), "condition")
        except NoSuchName:
            cause = f"{who.name} has no condition '{self.tied_to}' for it to last as long as."
            hint = "--while follows only one that `afflict` gave, and that can end by itself or by `cure`."
            raise NotApplicable(cause, hint, about=who.id) from None
        if effect.kind == "condition" and name == effect.title:
            raise Refusal("A condition cannot be tied to itself.", "Leave out --while.")
        return name, effect.by if any(held.by == effect.by for held in who.conditions[name]) else ""

    def concentrator(self, turn: Turn) -> Character:
        if not (self.source and self.source.id):
            stranger = f", and '{self.source.name}' is no one's whole name" if self.source else ""
            raise Refusal(f"--concentration needs the character who concentrates{stranger}.", "Give --from NAME.")
        source = turn.sheet(self.source.id)
        concentrate_in(source)
        return source


def concentrate_in(who: Character) -> Callable[[Turn, Character, str], None]:
    """The function by which a character's game begins concentration, or a refusal if it has none."""
    if concentrate := mechanics_of(who).effects.concentrate:
        return concentrate
    require_a_sheet(who, "concentration")
    cause = f"{who.name} plays {game_of(who).title}, which has no concentration."
    raise Refusal(cause, "Leave out --concentration, and `cure` it when it ends.")


class Afflicting(UntilItEnds):
    """The base of each game's `afflict`. With --concentration, it joins the one that its source has.

    If a correction puts that on another spell, this lapses.
    """

    latest_meaning = 2

    def spelled_out(self, at: TypedAt) -> Self:
        source = at.state.characters.get(self.source.id) if self.concentration and self.source else None
        return super().spelled_out(at).but(spell=source.concentrating_on if source else "")

    def concentrator(self, turn: Turn) -> Character:
        source = super().concentrator(turn)
        if not source.concentrating_on or plain(self.spell) not in ("", plain(source.concentrating_on)):
            cause = f"{source.name} is not concentrating{self.spell and f' on {self.spell}'}."
            raise Refusal(cause, "Begin with `$next`.", next=f"concentrate {quoted(source.name)} SPELL")
        return source


class UntilASave(Form):
    """The options for a save that ends something."""

    save: Annotated[str, Option("The save that ends it, made as each of their turns ends.", "ABILITY")] = ""
    vs: Annotated[Natural | None, Option("That save's target.", "N")] = None

    def with_save(self, turn: Turn, who: Character, effect: Effect) -> Effect:
        if not self.save:
            if self.vs is not None:
                raise Refusal("--vs is the target of a save, and there is none.", "Add --save ABILITY.")
            return effect
        require_a_sheet(who, "a save")
        saves, game = rolls_of(who, turn.state.rules).get("save"), mechanics_of(who).effects
        if saves is None or not game.save:
            raise Refusal(f"{game_of(who).title} has no save that can end it.", "Leave out --save, and give --for.")
        known = [word for word in saves if word in who.numbers()]
        effect = effect.but(save=rolled_with(who, self.save, known, "save"), vs=self.vs, save_in=TICK)
        game.check_save(who, turn.state.rules, effect)
        return effect


def put_on(turn: Turn, who: Character, effect: Effect) -> None:
    """Emit an effect or a condition's terms, and note what they rest on. Terms go just before their condition."""
    turn.emit(effect)
    if effect.rests_on:
        rest_on_its_source(turn, who, effect)
    if effect.tied_to:
        watch_ties(turn, who)
