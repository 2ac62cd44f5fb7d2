"""The verb `effect`."""

from typing import Annotated

from pydantic import Field

from wyrdlog.projections.character import Character, Effect
from wyrdlog.projections.names import called, plain
from wyrdlog.refusal import Refusal
from wyrdlog.rules.command import NotApplicable, members
from wyrdlog.rules.common.effects import shifts
from wyrdlog.rules.common.effects.endings import CONCENTRATION_TERMS, end_effect
from wyrdlog.rules.common.effects.modifiers import read_all, refuse_a_change_in_the_title
from wyrdlog.rules.common.effects.rolls import ATTACKED, DAMAGE, ROLLS
from wyrdlog.rules.common.effects.terms import UntilASave, UntilItEnds, concentrate_in, put_on
from wyrdlog.rules.fields import Kind, Option, Positive, Setting, Word, fields_of
from wyrdlog.rules.turn import Turn
from wyrdlog.wording import quoted

LONGEST_TITLE = 60
MOST_EFFECTS = 100


def titles(who: Character) -> list[str]:
    return [effect.title for effect in who.effects_in_force()]


class GiveEffect(UntilASave, UntilItEnds):
    """It changes every roll of its kind, or a number, until it ends. With no CHANGE it is a reminder. A CHANGE is
    attack, check, save, save.dex, attacked or damage, or one of the sheet's numbers, with +=, -= or =.

    wyrdlog effect Ada,Bo Bless attack+=1d4 save+=1d4 --from Cora --concentration --for 1 minute
    wyrdlog effect Mira Cover attacked=major-disadvantage --for 1 scene
    """

    tag = "effect"

    title: Annotated[str, Field(max_length=LONGEST_TITLE), Word("TITLE", offers=titles)]
    changes: Annotated[tuple[Setting, ...], Word("CHANGE", Kind.SETTING)] = ()
    uses: Annotated[Positive | None, Option("It ends when it has changed this many rolls.", "N")] = None
    optional: Annotated[bool, Option("It applies only to a roll that asks for it, with --plus.")] = False
    against: Annotated[str, Option("It applies only to attacks against this one.", "NAME", Kind.NAME)] = ""
    each_turn: Annotated[str, Option("A hit, heal or temp on them, as each of their turns starts.", "LINE")] = ""
    each_turn_command: tuple[str, str] | None = None
    """The tag and the JSON of that line, with `party` in place of a name."""
    off: Annotated[bool, Option("End it, as `cure` does.")] = False
    secret: Annotated[bool, Option("Keep it out of everything that players see, their own sheets included.")] = False

    def acts_on_the_dead(self) -> bool:
        return self.off

    def decide(self, turn: Turn) -> None:
        if self.off and any(
            getattr(self, field.name) != field.default
            for field in fields_of(type(self))
            if field.name not in ("who", "title", "off", "secret")
        ):
            raise Refusal("--off ends an effect, and takes only its title.", "Write: $next", next="cure NAME TITLE")
        if self.concentration and not self.spell:
            self.concentrate(turn, self.concentrator(turn))
        super().decide(turn)

    def concentrate(self, turn: Turn, source: Character) -> None:
        """Begin concentration on this effect, or prolong it to last as long as the effect does."""
        if self.secret and not source.npc and turn.is_typed:
            cause = f"{source.name}'s player would see the concentration, so this cannot be secret."
            raise Refusal(cause, "Leave out --secret, or leave out --concentration and `cure` it yourself.")
        if is_new := plain(source.concentrating_on) != plain(self.title):
            concentrate_in(source)(turn, source, self.title)
        terms = Effect(who=source.id, effect=CONCENTRATION_TERMS, title=self.title)
        terms = self.but(tied_to="").with_terms(turn, source, terms)
        earlier = source.effects.get(CONCENTRATION_TERMS)
        outlasts = earlier and earlier.by and (earlier.unit != terms.unit or (earlier.left or 0) <= (terms.left or 0))
        if terms.left and (is_new or outlasts):
            turn.emit(terms.but(kind="concentration", rests_on=""))

    def each(self, turn: Turn, who: Character) -> None:
        effects = [effect for effect in who.effects.values() if effect.kind == "effect"]
        namesakes = [effect for _, effect in called(self.title, ((effect.title, effect) for effect in effects))]
        if self.off:
            if not namesakes:
                cause = f"{who.name} has no effect called '{self.title}'."
                raise NotApplicable(cause, "See what they have with `$next`.", next=f"show {quoted(who.name)}")
            last = {effect.secret: effect for effect in namesakes}.values()  # the GM and the players are each told once
            for effect in namesakes:
                end_effect(turn, who, effect, "cured" if effect in last else "replaced")
            return
        if len(effects) >= MOST_EFFECTS:
            raise Refusal(
                f"{who.name} has {MOST_EFFECTS} effects, which is the most.", "End some with `$next`.", next="cure"
            )
        effect = self.effect_for(turn, who)
        earlier = who.effects_on(shifts.NUMBER)
        put_on(turn, who, effect)
        shifts.refresh(turn, who, earlier)
        if effect.left is None and not (effect.uses or effect.save or effect.rests_on or effect.tied_to):
            for older in namesakes:  # which could never apply again
                if older.secret == effect.secret:
                    end_effect(turn, who, older, "replaced")

    def effect_for(self, turn: Turn, who: Character) -> Effect:
        group = turn.state.characters.among(members(turn.state, self.who)) if self.is_for_a_group else []
        modifiers = read_all(who, self.changes, turn.state.rules, group)
        if turn.is_typed:
            refuse_a_change_in_the_title(who, self.title, turn.state.rules)
        self.refuse_idle_options({modifier.on for modifier in modifiers})
        foe = turn.state.characters.get(self.against)
        effect = Effect(
            who=who.id,
            effect=turn.new_id(who.id),
            title=self.title,
            secret=self.secret,
            modifiers=modifiers,
            optional=self.optional,
            against=self.against,
            against_name=foe.name if foe else "",
            each_turn=self.each_turn,
            each_turn_command=self.each_turn_command,
            uses=self.uses,
        )
        return self.with_save(turn, who, self.with_terms(turn, who, effect))

    def refuse_idle_options(self, changed: set[str]) -> None:
        of_attacks = {"attack", ATTACKED, DAMAGE}
        of_rolls = {*of_attacks, *ROLLS}
        if self.uses and not changed & of_rolls:
            raise Refusal("--uses counts the rolls that it changes, and it changes none.", "Give --for instead.")
        if self.optional and not (changed and changed <= of_rolls):
            cause = "--optional is for an effect that changes only rolls and damage."
            raise Refusal(cause, "Give it a change such as check+=2, and make anything else an effect of its own.")
        if self.against and not (changed and changed <= of_attacks):
            cause = "--against is for an effect that changes only attacks and their damage."
            raise Refusal(cause, "Give it a change such as damage+=1d6, and make anything else an effect of its own.")
