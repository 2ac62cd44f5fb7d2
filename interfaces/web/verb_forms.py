"""A form for any verb of play, made from the fields of its command. A game's own verbs get theirs in the same way."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wyrdlog.app import offers
from wyrdlog.app.catalogue import GROUPS, Verb, groups_for
from wyrdlog.app.parsing import grammar, shorthand, values
from wyrdlog.app.parsing.actions.reading import book_of
from wyrdlog.app.parsing.forms import commands_for, games_in
from wyrdlog.games.registry import BARE
from wyrdlog.interfaces.web import character_form
from wyrdlog.interfaces.web.form_parts import Control, Link, PageForm, counts_of, in_words, plainly, roster
from wyrdlog.projections.character import Character, sheet_type
from wyrdlog.projections.house_rules import HouseRule
from wyrdlog.projections.state import State
from wyrdlog.refusal import Refusal
from wyrdlog.rules.common.acting import Tending, unable_to_tend
from wyrdlog.rules.common.counts import RECHARGES
from wyrdlog.rules.common.effects.modifiers import changeable
from wyrdlog.rules.common.effects.rolls import ATTACKED, ROLLS
from wyrdlog.rules.common.house import house_rules
from wyrdlog.rules.common.time import Timed
from wyrdlog.rules.fields import FormField, Kind, Option, Word, fields_of

ELSEWHERE = ("init", "reload", "fight", "next", "summon", "reveal", "dispute", "uphold")
"""The verbs of play that have no form, since other controls send them."""
BETWEEN_SCENES = ("add", "arm", "learn", "adjust", "retire", "away", "back")
"""The verbs that come last under their heading, since play seldom waits on them."""
TITLES = {
    "add": "Add a character",
    "adjust": "Edit a sheet",
    "arm": "Save an attack",
    "learn": "Learn a spell or action",
    "rule": "House rules",
}
USUAL_OPTIONS = (
    "--vs",
    "--bonus",
    "--damage",
    "--type",
    "--for",
    "--healer",
    "--with",
    "--level",
    "--plus",
    "--advantage",
    "--disadvantage",
)
MOST_UNFOLDED = 4
NOT_SAVED = ("--damage", "--with", "--from", "--plus", "--secret")
"""The options of an attack that `arm` does not keep."""
STEPS = ("attack", "save", "hit", "heal", "afflict", "effect")
REACHES = {
    "": "Every target",
    "then": "Those who were hit, or failed",
    "else": "Those who were missed, or saved",
    "self": "The user",
}
LABELS = {
    "vs": "Number to beat",
    "plus": "With the effect",
    "lines": "What it does",
    "most": "At most",
    "thing": "What",
    "through": "Do not stop for danger",
    "leaves": "Left to the table",
}
REFILLS = {
    "short": "On any rest",
    "short-one": "One on a short rest, and all on a long one",
    "long": "On a long rest",
    "session": "Each session",
    "turn": "Each turn",
    "never": "Never",
} | {faces: f"On a {faces} on a d6, each turn" for faces in RECHARGES}
CHANGES = {ATTACKED: "Attacks against them"} | {roll: f"Their {roll}s" for roll in ROLLS}
"""What an effect can change, beside the numbers on a sheet."""
SUMMARIES = {
    "pool": "Give them something that runs out and refills",
    "gain": "Gain money, experience or uses",
    "spend": "Spend money or uses, or pay someone",
}
"""For the verbs whose summary at the terminal leans on a word that the page never explains."""
SELDOM = "Seldom needed in this game"
EXAMPLES = {
    Kind.AMOUNT: "5, or 2d6+1",
    Kind.NOTATION: "2d6+1",
    Kind.RENAMING: "Mira=Its new wording",
    Kind.BONUS: "2, or 1d4",
    Kind.DURATION: "3 rounds, or 2 hours",
}
WHY = Control("Why", "--why=", help="A reason, kept with the entry.")
DICE = Control(
    "Dice rolled at the table",
    "--dice=",
    help="What each die showed, in order. To be asked every time, set Dice in More, House rules.",
    example="14, 3",
)


class Asked(NamedTuple):
    """Which form is wanted, and for whom."""

    verb: str
    chosen: Sequence[Character] = ()
    actor: Character | None = None
    game: str = ""
    is_a_step: bool = False
    """Its line will be one of an action's, and so names no one."""
    has_a_line: bool = False
    """It will be filled in from a line, and so needs the controls of its command and no others."""


def menu(state: State) -> dict[str, list[Link]]:
    """The verbs that have a form in the games at the table, under their headings."""
    games = games_in(state)

    def links(verbs: dict[str, Verb]) -> list[Link]:
        of_play = [name for name, verb in verbs.items() if not verb.request and name not in ELSEWHERE]
        of_play.sort(key=lambda name: name in BETWEEN_SCENES)
        return [
            Link(name, _title(name), SUMMARIES.get(name) or verbs[name].summary)
            for name in of_play
            if commands_for(name, games)
        ]

    rare = set.intersection(*({*sheet_type(game).rare_verbs} for game in games if game != BARE or game == state.game))
    groups = {"Play": GROUPS["Play"]} | groups_for(games)  # which then comes first
    found = {heading: links(verbs) for heading, verbs in groups.items()}
    usual = {heading: [link for link in every if link.verb not in rare] for heading, every in found.items()}
    usual[SELDOM] = [link for every in found.values() for link in every if link.verb in rare]
    return {heading: every for heading, every in usual.items() if every}


def form_for(state: State, asked: Asked) -> PageForm:
    verb, named = asked.verb, asked.chosen or list(filter(None, [asked.actor]))
    link = next((link for links in menu(state).values() for link in links if link.verb == verb), None)
    if not link:
        raise Refusal(f"No one here plays a game that has '{verb}'.", "Choose something else.")
    if asked.has_a_line:
        return _of_a_command(state, asked, link, named)
    if verb == "add":
        return character_form.adding(state, asked.game)
    if verb == "rule":
        return _house_rules(state)
    if verb == "adjust":
        if len(named) != 1:
            names = plainly(["", *(who.name for who in roster(state))])
            return PageForm(link.label, verb, [Control("Who", "", "choice", names, is_required=True, decides="who")])
        return character_form.editing(state, named[0])
    return _of_a_command(state, asked, link, named)


def _title(verb: str) -> str:
    return TITLES.get(verb) or in_words(verb)


def _house_rules(state: State) -> PageForm:
    def choices(rule: HouseRule) -> dict[str, str]:
        return dict(zip(rule.values, rule.labels or rule.values, strict=True))

    controls = [
        Control(in_words(key), f"{key}=", "choice", choices(rule), [rule.under(state.rules)], f"{rule.meaning}.")
        for key, rule in house_rules(games_in(state)).items()
    ]
    return PageForm(_title("rule"), "rule", controls, help="A change holds from here on.", is_an_edit=True)


def _game_with(state: State, verb: str, named: Sequence[Character]) -> str:
    """The game whose form of a verb is wanted: that of whoever is named, or else the campaign's, or else any."""
    return next(
        game for game in (*(who.game for who in named), state.game, *games_in(state)) if commands_for(verb, [game])
    )


def _fields(state: State, verb: str, named: Sequence[Character]) -> list[FormField]:
    """The fields of a verb in the game of whoever is named. `arm` and `use` also take the options of an attack."""
    forms = commands_for(verb, [_game_with(state, verb, named)])
    fields = [field for field in fields_of(forms[0]) if field.spelling.kind is not Kind.COMMAND]
    if verb in ("arm", "use") and named and not named[0].is_bare:
        blow = "attack" if shorthand.rolls_to_attack(named[0], state) else "hit"
        taken = {"", *map(values.flag, fields), *(NOT_SAVED if verb == "arm" else ("--with", "--from"))}
        fields += [field for field in _fields(state, blow, named) if values.flag(field) not in taken]
    return fields


def _of_a_command(state: State, asked: Asked, link: Link, named: Sequence[Character]) -> PageForm:
    def names_in(fields: Iterable[FormField]) -> list[FormField]:
        return [
            one for one in fields if isinstance(one.spelling, Word) and one.spelling.kind in (Kind.NAMES, Kind.NAME)
        ]

    targets: Sequence[Character] = []
    if asked.actor and len(names_in(_fields(state, asked.verb, [asked.actor]))) > 1:
        named, targets = [asked.actor], asked.chosen
    fields = sorted(_fields(state, asked.verb, named), key=lambda field: isinstance(field.spelling, Option))
    people = names_in(fields)
    if asked.is_a_step:
        fields = [one for one in fields if one not in people and values.flag(one) not in ("--from", "--with", "--plus")]
    controls = dict[str, Control]()
    for field in fields:
        control = _control(state, asked, field, named)
        if field in people[:1] and field is fields[0]:
            control = control._replace(values=[who.name for who in named], is_required=True, decides="who")
            control = control._replace(is_a_guess=bool(targets or not asked.chosen))
        elif field in people[1:]:
            control = control._replace(values=[who.name for who in targets])
        if control.choices or not _is_from_the_sheet(field):
            controls[values.flag(field) or field.name] = control
    command = commands_for(asked.verb, [_game_with(state, asked.verb, named)])[0]
    if issubclass(command, Tending) and asked.actor and not unable_to_tend(asked.actor):
        patient = people[0].name
        controls[patient] = controls[patient]._replace(values=[who.name for who in asked.chosen[:1]])
        controls["--healer"] = controls["--healer"]._replace(values=[asked.actor.name])
    options = [flag for flag in controls if flag.startswith("--")]
    usual = {*USUAL_OPTIONS} - ({"--vs"} if "--save" in options else set())  # there it is that save's target
    usual |= {values.flag(one) for one in fields if isinstance(one.spelling, Option) and one.spelling.is_usual}
    rare = [flag for flag in options if not (controls[flag].is_required or flag in usual)]
    folded = [controls.pop(flag) for flag in rare if len(options) > MOST_UNFOLDED]
    if command.rolls and not asked.is_a_step:
        is_mostly_an_amount = any(one.spelling.kind is Kind.AMOUNT and not values.flag(one) for one in fields)
        if is_mostly_an_amount or Kind.DURATION in (one.spelling.kind for one in fields):
            folded.append(DICE)
        else:
            controls[DICE.prefix] = DICE
    form = PageForm(link.label, asked.verb, list(controls.values()), {"More options": [*folded, WHY]}, f"{link.help}.")
    if asked.is_a_step:
        first = [
            Control("It reaches", widget="choice", choices=REACHES),
            Control("", asked.verb, "switch", values=["on"]),
        ]
        return form._replace(start="", controls=[*first, *form.controls], folded={"More options": folded}, button="Add")
    if asked.verb == "learn":
        games = [who.game for who in named[:1]] or [state.game]
        help = "Choose one from the game's book, if it has one. Or name your own, and add what it does step by step."
        return form._replace(help=help, steps=[Link(verb, _title(verb)) for verb in STEPS if commands_for(verb, games)])
    return form._replace(passes_time=issubclass(command, Timed))


def _is_from_the_sheet(field: FormField) -> bool:
    """Whether an option can only be one of the things that a sheet offers. With none on offer, it has no control."""
    return isinstance(field.spelling, Option) and (
        bool(field.spelling.offers) or values.flag(field) in ("--plus", "--with")
    )


def _control(state: State, asked: Asked, field: FormField, named: Sequence[Character]) -> Control:
    flag, kind = values.flag(field), field.spelling.kind
    name = flag.removeprefix("--") or field.name
    label, prefix = field.spelling.label or LABELS.get(name) or in_words(name), flag and f"{flag}="
    help = _without_flags(field.spelling.help) if isinstance(field.spelling, Option) and flag != "--plus" else ""
    control = Control(label, prefix, help=help, example=EXAMPLES.get(kind, ""), is_required=field.is_required)
    suggested = _suggestions(state, asked.verb, field, named)
    if grammar.is_switch(field):
        return control._replace(prefix=flag, widget="switch")
    if kind is Kind.NAMES:
        return control._replace(widget="names", choices=plainly(who.name for who in roster(state)))
    if kind is Kind.NAME:
        names = ("self", "target") if asked.is_a_step else (who.name for who in roster(state))
        return control._replace(widget="choice", choices={"": ""} | plainly(names))
    if kind is Kind.SETTING:
        return control._replace(widget="changes", choices=suggested)
    if isinstance(field.spelling, Word) and grammar.takes_many(field):
        return control._replace(widget="lines")
    is_a_number = int in values.leaves(field.type) and kind is Kind.PLAIN
    is_closed = values.choices(field) and kind is not Kind.DURATION and not is_a_number
    if is_closed or kind is Kind.ITEM or _is_from_the_sheet(field):
        return control._replace(widget="choice", choices=suggested and {"": ""} | suggested)
    return control._replace(widget="number" if is_a_number and not suggested else "text", choices=suggested)


def _suggestions(state: State, verb: str, field: FormField, named: Sequence[Character]) -> dict[str, str]:
    """What a field could be, each with its label."""
    if field.spelling.kind is Kind.SOURCE:
        return plainly(who.name for who in roster(state))
    if values.flag(field) == "--refills":
        return REFILLS
    game = _game_with(state, verb, named)
    sheets = [who for who in named if who.game == game] or [sheet_type(game)(id="", name="", game=game)]
    if field.spelling.metavar == "THING":
        party = [] if verb == "spend" else state.characters.having(lambda who: not who.npc)
        known = [thing for things in sheets[0].usual_pools.values() for thing in things if verb == "pool"]
        words = [*(thing for who in (*sheets, *party) for thing in counts_of(who)), *known]
    else:
        words = [word for who in sheets for word in _theirs(state, field, who)]
    if field.spelling.kind is Kind.SETTING:
        return {word: CHANGES.get(word) or character_form.label_of(sheets[0], state, word) for word in words}
    return {word: sheets[0].labels.get(word, word) for word in words}


def _theirs(state: State, field: FormField, who: Character) -> Iterable[str]:
    """What a field could be, from one character's sheet."""
    if isinstance(field.spelling, Option) and field.spelling.offers:
        return field.spelling.offers(who)
    if field.spelling.kind is Kind.ITEM:
        return (item.name for item in who.items.values())
    if field.spelling.kind is Kind.SETTING:
        return changeable(who, state.rules)
    if field.spelling.metavar == "ASPECT":
        return (*who.aspects, *(held.text for held in who.consequences.values()))
    if field.spelling.metavar == "ACTION":
        return (*who.actions, *(name for name, _ in book_of(who)))
    if values.flag(field) == "--with":
        return who.attacks
    if values.flag(field) == "--plus":
        return (effect.title for effect in who.effects_in_force() if effect.optional)
    return offers.offered(field, who)


def _without_flags(help: str) -> str:
    """Help that names another option names its control instead: `--from` becomes “From”."""
    return re.sub(r"--([a-z-]+)", lambda found: f"“{in_words(found[1])}”", help).replace("`", "")
